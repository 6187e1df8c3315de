package bootstrap

import (
	"github.com/xmpi-go/xmpi/internal/bootstrap/addrtable"
	"github.com/xmpi-go/xmpi/internal/host/agent"
	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

// exchangeAddresses returns the addresses of every rank's links, given this rank's own. A host's
// leader publishes one PMI value for all its ranks, and reads one for each host. The others read none.
func (j *Job) exchangeAddresses(own addrtable.Record) (addrtable.Table, error) {
	_, files, err := agent.AddAddresses.CallFiles(j.agent, own)
	if err != nil {
		return addrtable.Table{}, err
	}
	defer rpc.CloseAll(files)
	leader := j.isLeader()
	err = runSteps([]step{
		{leader, func() error { return publish(j, "addresses", agent.HostAddresses, rpc.None{}) }},
		{true, j.Barrier},
		{leader, func() error { return j.writeTable(addrtable.NewWriter(files[0], j.Size)) }},
		// Once any rank is through Init the job may outlive a leader, so all must have written by then.
		{true, j.Barrier},
	})
	if err != nil {
		return addrtable.Table{}, err
	}
	return addrtable.Map(files[0])
}

func (j *Job) writeTable(table *addrtable.Writer) error {
	hosts, err := gather[map[int]addrtable.Record](j, "addresses", j.Hosts.Count())
	if err != nil {
		return err
	}
	for _, records := range hosts {
		for rank, record := range records {
			if err := table.Add(rank, record); err != nil {
				return err
			}
		}
	}
	return table.Seal()
}
