#include "textflag.h"

TEXT ·copyLines(SB), NOSPLIT, $0-56
	MOVQ    dst_base+0(FP), DI
	MOVQ    dst_len+8(FP), CX
	MOVQ    src_base+24(FP), SI
	MOVQ    ahead+48(FP), DX
	ADDQ    DI, DX
	XORQ    AX, AX
	PCALIGN $64

next:
	VMOVDQU64  (SI)(AX*1), Z0
	VMOVDQU64  Z0, (DI)(AX*1)
	PREFETCHT0 (DX)(AX*1)
	ADDQ       $64, AX
	CMPQ       AX, CX
	JB         next
	VZEROUPPER
	RET
