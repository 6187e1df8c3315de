package daemon

import (
	"bytes"
	"compress/flate"
	"encoding/json"

	"github.com/xmpi-go/xmpi/internal/host/rpc"
)

// NewBarrierOut encodes a barrier's values once for all hosts. Each host gets every host's, so they are most
// of what the launcher of a large job sends, and much alike.
func NewBarrierOut(world int, values map[string]string) BarrierOut {
	if len(values) == 0 {
		return BarrierOut{World: world}
	}
	var data bytes.Buffer
	compressor, _ := flate.NewWriter(&data, flate.DefaultCompression) // None of these three can fail.
	_ = json.NewEncoder(compressor).Encode(values)
	_ = compressor.Close()
	return BarrierOut{world, rpc.Payload{Data: data.Bytes()}}
}

func (b BarrierOut) values() (values map[string]string, err error) {
	if len(b.Data) > 0 {
		err = json.NewDecoder(flate.NewReader(bytes.NewReader(b.Data))).Decode(&values)
	}
	return values, err
}

func (d *daemon) endBarrier(b BarrierOut) {
	values, err := b.values()
	if err != nil {
		d.launcher.Send(Notice{"the launcher's values for a barrier are garbled: " + err.Error()})
	}
	if w := d.worlds[b.World]; w != nil {
		w.pmi.Release(values) // A rank that misses one fails, and names it.
	}
}
