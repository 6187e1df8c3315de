//go:build !amd64

package reduce

// Only amd64 has vector loops.
var (
	vectorSumFloat32, vectorSumFloat64, vectorSumInt32, vectorSumInt64          loop
	vectorProdFloat32, vectorProdFloat64, vectorProdInt32, vectorProdInt64      loop
	vectorMinFloat32, vectorMinFloat64, vectorMinInt32, vectorMinInt64          loop
	vectorMaxFloat32, vectorMaxFloat64, vectorMaxInt32, vectorMaxInt64          loop
	vectorSumFloat16, vectorProdFloat16, vectorMinFloat16, vectorMaxFloat16     loop
	vectorSumBFloat16, vectorProdBFloat16, vectorMinBFloat16, vectorMaxBFloat16 loop
	vectorAnd, vectorOr, vectorXor, vector512SumInt32, vector512SumInt64        loop
)

func fastest(_, portable loop) loop { return portable }
func fastest512(_, other loop) loop { return other }
