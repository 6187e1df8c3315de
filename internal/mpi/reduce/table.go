package reduce

import (
	dt "github.com/xmpi-go/xmpi/internal/mpi/datatype"
	"github.com/xmpi-go/xmpi/internal/mpi/half"
)

// loops has an operation's loop for each kind that MPI 4.1, section 6.9.2, allows.
type loops map[dt.Kind]loop

// withUnsigned lends the loops of signed integers to the unsigned, for operations that do not care.
func (l loops) withUnsigned() loops {
	l[dt.Uint8], l[dt.Uint16], l[dt.Uint32], l[dt.Uint64] = l[dt.Int8], l[dt.Int16], l[dt.Int32], l[dt.Int64]
	return l
}

func sumLoops() loops {
	f16 := fastest(vectorSumFloat16, widened(half.Float16Of, plus))
	f32, f64 := fastest(vectorSumFloat32, sum[float32]), fastest(vectorSumFloat64, sum[float64])
	return loops{
		dt.Int8: sum[int8], dt.Int16: sum[int16], dt.Int128: each128(int128.plus),
		dt.Int32:    fastest512(vector512SumInt32, fastest(vectorSumInt32, sum[int32])),
		dt.Int64:    fastest512(vector512SumInt64, fastest(vectorSumInt64, sum[int64])),
		dt.BFloat16: fastest(vectorSumBFloat16, widened(half.BFloat16Of, plus)),
		dt.Float16:  f16, dt.Complex32: f16,
		dt.Float32: f32, dt.Complex64: f32,
		dt.Float64: f64, dt.Complex128: f64,
		dt.Float128: binary128.sum, dt.Complex256: binary128.sum,
		dt.LongDouble: longDouble.sum, dt.LongDoubleComplex: longDouble.sum,
	}.withUnsigned()
}

func prodLoops() loops {
	return loops{
		dt.Int8: prod[int8], dt.Int16: prod[int16], dt.Int128: each128(int128.times),
		dt.Int32:     fastest(vectorProdInt32, prod[int32]),
		dt.Int64:     fastest(vectorProdInt64, prod[int64]),
		dt.Float16:   fastest(vectorProdFloat16, widened(half.Float16Of, times)),
		dt.BFloat16:  fastest(vectorProdBFloat16, widened(half.BFloat16Of, times)),
		dt.Float32:   fastest(vectorProdFloat32, prod[float32]),
		dt.Float64:   fastest(vectorProdFloat64, prod[float64]),
		dt.Complex32: complex32Prod, dt.Complex64: complexProd[float32], dt.Complex128: complexProd[float64],
		dt.Float128: binary128.prod, dt.Complex256: binary128.complexProd,
		dt.LongDouble: longDouble.prod, dt.LongDoubleComplex: longDouble.complexProd,
	}.withUnsigned()
}

func minLoops() loops {
	return loops{
		dt.Int8: least[int8], dt.Int16: least[int16], dt.Int128: extreme128(-1),
		dt.Uint8: least[uint8], dt.Uint16: least[uint16], dt.Uint32: least[uint32], dt.Uint64: least[uint64],
		dt.Int32:    fastest(vectorMinInt32, least[int32]),
		dt.Int64:    fastest(vectorMinInt64, least[int64]),
		dt.Float16:  fastest(vectorMinFloat16, widened(half.Float16Of, lesser)),
		dt.BFloat16: fastest(vectorMinBFloat16, widened(half.BFloat16Of, lesser)),
		dt.Float32:  fastest(vectorMinFloat32, least[float32]),
		dt.Float64:  fastest(vectorMinFloat64, least[float64]),
		dt.Float128: binary128.extreme(-1), dt.LongDouble: longDouble.extreme(-1),
	}
}

func maxLoops() loops {
	return loops{
		dt.Int8: greatest[int8], dt.Int16: greatest[int16], dt.Int128: extreme128(+1),
		dt.Uint8: greatest[uint8], dt.Uint16: greatest[uint16], dt.Uint32: greatest[uint32], dt.Uint64: greatest[uint64],
		dt.Int32:    fastest(vectorMaxInt32, greatest[int32]),
		dt.Int64:    fastest(vectorMaxInt64, greatest[int64]),
		dt.Float16:  fastest(vectorMaxFloat16, widened(half.Float16Of, greater)),
		dt.BFloat16: fastest(vectorMaxBFloat16, widened(half.BFloat16Of, greater)),
		dt.Float32:  fastest(vectorMaxFloat32, greatest[float32]),
		dt.Float64:  fastest(vectorMaxFloat64, greatest[float64]),
		dt.Float128: binary128.extreme(+1), dt.LongDouble: longDouble.extreme(+1),
	}
}

func logicalLoops(table truthTable) loops {
	return loops{
		dt.Bool: logical[int8](table), dt.Int8: logical[int8](table), dt.Int16: logical[int16](table),
		dt.Int32: logical[int32](table), dt.Int64: logical[int64](table), dt.Int128: logical128(table),
	}.withUnsigned()
}

func bitwiseLoops(l loop) loops {
	return loops{dt.Byte: l, dt.Int8: l, dt.Int16: l, dt.Int32: l, dt.Int64: l, dt.Int128: l}.withUnsigned()
}

func locationLoops(want direction) loops {
	return loops{
		dt.Int16Int32:      location[int16, int32](want, standing),
		dt.Int32Int32:      location[int32, int32](want, standing),
		dt.Int64Int32:      location[int64, int32](want, standing),
		dt.Int64Int64:      location[int64, int64](want, standing),
		dt.Float32Int32:    location[float32, int32](want, standing),
		dt.Float64Int32:    location[float64, int32](want, standing),
		dt.Float64Int64:    location[float64, int64](want, standing),
		dt.Float32Float32:  location[float32, float32](want, standing),
		dt.Float64Float64:  location[float64, float64](want, standing),
		dt.LongDoubleInt32: location[wide, int32](want, longDouble.standing),
	}
}

func everyKind(l loop) loops {
	all := loops{}
	for kind := range dt.NumKinds {
		all[kind] = l
	}
	return all
}
