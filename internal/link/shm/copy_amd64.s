#include "textflag.h"

// func publish(to *slot, line *inline, stamp uint32)
TEXT ·publish(SB), NOSPLIT, $8-20
	MOVQ  to+0(FP), DI
	MOVQ  line+8(FP), SI
	MOVL  stamp+16(FP), AX
	MOVOU (SI), X0
	MOVOU 16(SI), X1
	MOVOU 32(SI), X2
	MOVOU 44(SI), X3
	MOVOU X0, 4(DI)
	MOVOU X1, 20(DI)
	MOVOU X2, 36(DI)
	MOVOU X3, 48(DI)
	MOVL  AX, (DI)

	// A full fence, and cheaper than MFENCE.
	LOCK
	ORL $0, (SP)
	RET
