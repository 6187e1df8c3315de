package onesided

import (
	"slices"

	"github.com/xmpi-go/xmpi/internal/mpi/reduce"
	"github.com/xmpi-go/xmpi/proto"
)

var stepReductions = [...]*reduce.Op{
	proto.StepRead: reduce.NoOp, proto.StepAdd: reduce.Sum, proto.StepSwap: reduce.Replace,
	proto.StepAnd: reduce.BitAnd, proto.StepOr: reduce.BitOr, proto.StepXor: reduce.BitXor,
}

// Step returns the operation as a step of a request frame, which the BPF program can execute. Its
// code is zero if it cannot be one.
func (op *Op) Step() proto.Step {
	s := proto.Step{Fetch: op.Kind.Fetches(), Length: op.Size, Offset: uint64(op.Offset)}
	switch {
	case op.Notify:
	case op.Kind == Put:
		s.Code = proto.StepPut
	case op.Kind == Get:
		s.Code = proto.StepGet
	case op.Size != WordSize(op.Element) || op.Offset&(op.Size-1) != 0:
	case op.Kind == CompareAndSwap:
		s.Code = proto.StepCompareAndSwap
	default:
		s.Code = proto.StepCode(max(slices.Index(stepReductions[:], op.Reduce), 0))
	}
	return s
}

// ExecuteStep does a valid step, other than a lock's, and replaces its data with what it fetches.
func ExecuteStep(s *proto.Step, memory, data []byte, shared *Shared) {
	op := Op{Kind: GetAccumulate, Element: WordKind(s.Length)}
	switch s.Code {
	case proto.StepPut:
		op.Kind = Put
	case proto.StepGet:
		op.Kind = Get
	case proto.StepCompareAndSwap:
		op.Kind, op.Compare = CompareAndSwap, le.Uint64(data[8:])
	default:
		op.Reduce = stepReductions[s.Code]
	}
	var result []byte
	if s.Fetch || op.Kind == Get {
		result = data
	}
	if target := memory[s.Offset:][:s.Length]; op.Kind == Put || op.Kind == Get {
		op.Execute(target, data, result)
	} else {
		v := visit{Shared: shared}
		v.update(&op, target, data, result)
		v.leave()
	}
	if s.Kept() > 0 {
		clear(data[s.Length:8]) // the result of an atomic takes a whole word
	}
}
