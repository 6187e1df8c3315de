package capi

import "github.com/xmpi-go/xmpi"

var groups = newTable[xmpi.Group](groupPrefix, "group", &mpi.ERR_GROUP, &mpi.GROUP_NULL)

func defineGroups() { groups.define(mpi.GROUP_EMPTY, &xmpi.Group{}) }

func (c *call) group(i int) xmpi.Group {
	if g := groups.get(c, c.args[i]); g != nil {
		return *g
	}
	return xmpi.Group{}
}

func (c *call) newGroup(g xmpi.Group, err error) (int, error) {
	if !c.ok(err) || g.Size() == 0 {
		return mpi.GROUP_EMPTY, nil
	}
	return groups.add(&g), nil
}

func (c *call) GroupFree(cell cells) error {
	if cell.get(0) == mpi.GROUP_EMPTY { // constructors return it, so programs free it
		cell.set(0, mpi.GROUP_NULL)
	} else if handle, g := groups.release(c, cell); g != nil {
		groups.remove(handle)
	}
	return nil
}

func firstRanks(n int) []int {
	ranks := make([]int, n)
	for i := range ranks {
		ranks[i] = i
	}
	return ranks
}

func fromComparison(c xmpi.Comparison) int {
	return [...]int{xmpi.Identical: mpi.IDENT, xmpi.Congruent: mpi.CONGRUENT, xmpi.Similar: mpi.SIMILAR, xmpi.Unequal: mpi.UNEQUAL}[c]
}

func (*call) GroupSize(g xmpi.Group) (int, error)       { return g.Size(), nil }
func (*call) GroupRank(g xmpi.Group) (int, error)       { return defined(g.Rank()), nil }
func (*call) GroupCompare(a, b xmpi.Group) (int, error) { return fromComparison(a.Compare(b)), nil }

func (c *call) GroupUnion(a, b xmpi.Group) (int, error)      { return c.newGroup(a.Union(b), nil) }
func (c *call) GroupDifference(a, b xmpi.Group) (int, error) { return c.newGroup(a.Difference(b), nil) }

func (c *call) GroupIntersection(a, b xmpi.Group) (int, error) {
	return c.newGroup(a.Intersection(b), nil)
}

func (c *call) GroupTranslateRanks(from xmpi.Group, n int, ranks cells, to xmpi.Group, into cells) error {
	translated, err := from.Translate(loadAs(c, ranks, n, toRank), to)
	for i, rank := range translated {
		translated[i] = fromRank(rank)
	}
	c.store(into, n, translated)
	return err
}

func (c *call) GroupIncl(g xmpi.Group, n int, ranks cells) (int, error) {
	return c.newGroup(g.Include(c.load(ranks, n)...))
}

func (c *call) GroupExcl(g xmpi.Group, n int, ranks cells) (int, error) {
	return c.newGroup(g.Exclude(c.load(ranks, n)...))
}

func (c *call) GroupRangeIncl(g xmpi.Group, n int, ranges address) (int, error) {
	return c.newGroup(g.Include(c.expand(g, n, ranges)...))
}

func (c *call) GroupRangeExcl(g xmpi.Group, n int, ranges address) (int, error) {
	return c.newGroup(g.Exclude(c.expand(g, n, ranges)...))
}

func (c *call) expand(g xmpi.Group, n int, triples address) []int {
	var ranges []xmpi.Range
	for v := c.load(cells{at: triples}, 3*n); len(v) > 0; v = v[3:] {
		ranges = append(ranges, xmpi.Range{First: v[0], Last: v[1], Stride: v[2]})
	}
	ranks, err := g.Expand(ranges...)
	c.ok(err)
	return ranks
}
