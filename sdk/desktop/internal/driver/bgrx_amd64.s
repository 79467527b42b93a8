#include "textflag.h"

// order swaps the first and third byte of each of four pixels.
DATA order<>+0(SB)/8, $0x0704050603000102
DATA order<>+8(SB)/8, $0x0f0c0d0e0b08090a
GLOBL order<>(SB), RODATA|NOPTR, $16

// func convertStepsAVX2(dst, src []byte)
TEXT ·convertStepsAVX2(SB), NOSPLIT, $0-48
	MOVQ           dst_base+0(FP), DI
	MOVQ           src_base+24(FP), SI
	MOVQ           src_len+32(FP), CX
	VBROADCASTI128 order<>(SB), Y1
	VPCMPEQD       Y2, Y2, Y2
	VPSLLD         $24, Y2, Y2 // opaque
	XORQ           AX, AX
	JMP            more

step:
	VMOVDQU (SI)(AX*1), Y0
	VPSHUFB Y1, Y0, Y0
	VPOR    Y2, Y0, Y0
	VMOVDQU Y0, (DI)(AX*1)
	ADDQ    $32, AX

more:
	CMPQ AX, CX
	JLT  step
	VZEROUPPER
	RET
