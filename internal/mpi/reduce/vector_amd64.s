#include "textflag.h"

// Every function is BEGIN, instructions that combine a's vector in Y0 and b's in Y1 into Y0, and END.
#define LOOP \
	MOVQ    dst_base+0(FP), DI; \
	MOVQ    dst_len+8(FP), CX;  \
	MOVQ    a_base+24(FP), SI;  \
	MOVQ    b_base+48(FP), DX;  \
	XORQ    AX, AX;             \
	PCALIGN $64;                \
next:

#define REPEAT(bytes) \
	ADDQ $bytes, AX; \
	CMPQ AX, CX;     \
	JB   next;       \
	VZEROUPPER;      \
	RET

#define BEGIN LOOP; VMOVDQU (SI)(AX*1), Y0; VMOVDQU (DX)(AX*1), Y1
#define END VMOVDQU Y0, (DI)(AX*1); REPEAT(32)

#define BEGIN512 LOOP; VMOVDQU64 (SI)(AX*1), Z0
#define END512 VMOVDQU64 Z0, (DI)(AX*1); REPEAT(64)

// The floating-point functions keep the canonical NaN in every lane of Y7.
DATA nan32<>(SB)/4, $0x7fc00000
GLOBL nan32<>(SB), RODATA|NOPTR, $4
DATA nan64<>(SB)/8, $0x7ff8000000000000
GLOBL nan64<>(SB), RODATA|NOPTR, $8

#define BEGIN32 VPBROADCASTD nan32<>(SB), Y7; BEGIN
#define BEGIN64 VPBROADCASTQ nan64<>(SB), Y7; BEGIN
#define UNORDERED $3

// Numbers of 16 bits are widened to float32, and the results rounded to nearest.
#define BEGIN16 \
	VPBROADCASTD nan32<>(SB), Y7; \
	LOOP;                         \
	VCVTPH2PS    (SI)(AX*1), Y0;  \
	VCVTPH2PS    (DX)(AX*1), Y1

#define END16 VCVTPS2PH $0, Y0, (DI)(AX*1); REPEAT(16)

// A bfloat16 is rounded by adding 0x7fff, from Y6, and its own lowest bit.
#define BEGINB16 \
	VPBROADCASTD nan32<>(SB), Y7; \
	VPCMPEQD     Y6, Y6, Y6;      \
	VPSRLD       $17, Y6, Y6;     \
	LOOP;                         \
	VPMOVZXWD    (SI)(AX*1), Y0;  \
	VPMOVZXWD    (DX)(AX*1), Y1;  \
	VPSLLD       $16, Y0, Y0;     \
	VPSLLD       $16, Y1, Y1

#define ENDB16 \
	VPSLLD       $15, Y0, Y1;    \
	VPSRLD       $31, Y1, Y1;    \
	VPADDD       Y6, Y0, Y0;     \
	VPADDD       Y1, Y0, Y0;     \
	VPSRLD       $16, Y0, Y0;    \
	VEXTRACTI128 $1, Y0, X1;     \
	VPACKUSDW    X1, X0, X0;     \
	VMOVDQU      X0, (DI)(AX*1); \
	REPEAT(16)

#define ARITHMETIC(op, compare, blend) \
	op      Y1, Y0, Y0;            \
	compare UNORDERED, Y0, Y0, Y2; \
	blend   Y2, Y7, Y0, Y0

// Given two zeros, the processor's minimum and maximum return the second. Taking both orders and
// merging the signs puts -0 before +0.
#define EXTREME(op, merge, compare, blend) \
	compare UNORDERED, Y1, Y0, Y2; \
	op      Y0, Y1, Y3;            \
	op      Y1, Y0, Y0;            \
	merge   Y3, Y0, Y0;            \
	blend   Y2, Y7, Y0, Y0

TEXT ·vectorSumFloat32(SB), NOSPLIT, $0-72
	BEGIN32
	ARITHMETIC(VADDPS, VCMPPS, VBLENDVPS)
	END

TEXT ·vectorProdFloat32(SB), NOSPLIT, $0-72
	BEGIN32
	ARITHMETIC(VMULPS, VCMPPS, VBLENDVPS)
	END

TEXT ·vectorMinFloat32(SB), NOSPLIT, $0-72
	BEGIN32
	EXTREME(VMINPS, VORPS, VCMPPS, VBLENDVPS)
	END

TEXT ·vectorMaxFloat32(SB), NOSPLIT, $0-72
	BEGIN32
	EXTREME(VMAXPS, VANDPS, VCMPPS, VBLENDVPS)
	END

TEXT ·vectorSumFloat64(SB), NOSPLIT, $0-72
	BEGIN64
	ARITHMETIC(VADDPD, VCMPPD, VBLENDVPD)
	END

TEXT ·vectorProdFloat64(SB), NOSPLIT, $0-72
	BEGIN64
	ARITHMETIC(VMULPD, VCMPPD, VBLENDVPD)
	END

TEXT ·vectorMinFloat64(SB), NOSPLIT, $0-72
	BEGIN64
	EXTREME(VMINPD, VORPD, VCMPPD, VBLENDVPD)
	END

TEXT ·vectorMaxFloat64(SB), NOSPLIT, $0-72
	BEGIN64
	EXTREME(VMAXPD, VANDPD, VCMPPD, VBLENDVPD)
	END

TEXT ·vectorSumFloat16(SB), NOSPLIT, $0-72
	BEGIN16
	ARITHMETIC(VADDPS, VCMPPS, VBLENDVPS)
	END16

TEXT ·vectorProdFloat16(SB), NOSPLIT, $0-72
	BEGIN16
	ARITHMETIC(VMULPS, VCMPPS, VBLENDVPS)
	END16

TEXT ·vectorMinFloat16(SB), NOSPLIT, $0-72
	BEGIN16
	EXTREME(VMINPS, VORPS, VCMPPS, VBLENDVPS)
	END16

TEXT ·vectorMaxFloat16(SB), NOSPLIT, $0-72
	BEGIN16
	EXTREME(VMAXPS, VANDPS, VCMPPS, VBLENDVPS)
	END16

TEXT ·vectorSumBFloat16(SB), NOSPLIT, $0-72
	BEGINB16
	ARITHMETIC(VADDPS, VCMPPS, VBLENDVPS)
	ENDB16

TEXT ·vectorProdBFloat16(SB), NOSPLIT, $0-72
	BEGINB16
	ARITHMETIC(VMULPS, VCMPPS, VBLENDVPS)
	ENDB16

TEXT ·vectorMinBFloat16(SB), NOSPLIT, $0-72
	BEGINB16
	EXTREME(VMINPS, VORPS, VCMPPS, VBLENDVPS)
	ENDB16

TEXT ·vectorMaxBFloat16(SB), NOSPLIT, $0-72
	BEGINB16
	EXTREME(VMAXPS, VANDPS, VCMPPS, VBLENDVPS)
	ENDB16

TEXT ·vectorSumInt32(SB), NOSPLIT, $0-72
	BEGIN
	VPADDD Y1, Y0, Y0
	END

TEXT ·vectorProdInt32(SB), NOSPLIT, $0-72
	BEGIN
	VPMULLD Y1, Y0, Y0
	END

TEXT ·vectorMinInt32(SB), NOSPLIT, $0-72
	BEGIN
	VPMINSD Y1, Y0, Y0
	END

TEXT ·vectorMaxInt32(SB), NOSPLIT, $0-72
	BEGIN
	VPMAXSD Y1, Y0, Y0
	END

TEXT ·vectorSumInt64(SB), NOSPLIT, $0-72
	BEGIN
	VPADDQ Y1, Y0, Y0
	END

// AVX2 multiplies only halves: a*b = lo(a)*lo(b) + (hi(a)*lo(b) + lo(a)*hi(b))<<32.
TEXT ·vectorProdInt64(SB), NOSPLIT, $0-72
	BEGIN
	VPSRLQ   $32, Y0, Y2
	VPSRLQ   $32, Y1, Y3
	VPMULUDQ Y1, Y2, Y2
	VPMULUDQ Y0, Y3, Y3
	VPMULUDQ Y1, Y0, Y0
	VPADDQ   Y3, Y2, Y2
	VPSLLQ   $32, Y2, Y2
	VPADDQ   Y2, Y0, Y0
	END

TEXT ·vectorMinInt64(SB), NOSPLIT, $0-72
	BEGIN
	VPCMPGTQ  Y1, Y0, Y2
	VBLENDVPD Y2, Y1, Y0, Y0
	END

TEXT ·vectorMaxInt64(SB), NOSPLIT, $0-72
	BEGIN
	VPCMPGTQ  Y0, Y1, Y2
	VBLENDVPD Y2, Y1, Y0, Y0
	END

TEXT ·vectorAnd(SB), NOSPLIT, $0-72
	BEGIN
	VPAND Y1, Y0, Y0
	END

TEXT ·vectorOr(SB), NOSPLIT, $0-72
	BEGIN
	VPOR Y1, Y0, Y0
	END

TEXT ·vectorXor(SB), NOSPLIT, $0-72
	BEGIN
	VPXOR Y1, Y0, Y0
	END

TEXT ·vector512SumInt32(SB), NOSPLIT, $0-72
	BEGIN512
	VPADDD (DX)(AX*1), Z0, Z0
	END512

TEXT ·vector512SumInt64(SB), NOSPLIT, $0-72
	BEGIN512
	VPADDQ (DX)(AX*1), Z0, Z0
	END512
