#include "textflag.h"

// A vector lives in Y0 to Y3.
#define LOAD(from) \
	VMOVUPS (from), Y0;   \
	VMOVUPS 32(from), Y1; \
	VMOVUPS 64(from), Y2; \
	VMOVUPS 96(from), Y3

#define STORE(to) \
	VMOVUPS Y0, (to);   \
	VMOVUPS Y1, 32(to); \
	VMOVUPS Y2, 64(to); \
	VMOVUPS Y3, 96(to)

#define WITH_MEMORY(op, at) \
	op (at), Y0, Y0;   \
	op 32(at), Y1, Y1; \
	op 64(at), Y2, Y2; \
	op 96(at), Y3, Y3

#define WITH_LANES(op, a, b, c, d) \
	op a, Y0, Y0; \
	op b, Y1, Y1; \
	op c, Y2, Y2; \
	op d, Y3, Y3

// NEXT_ROW points DX at the row of the table BX that the low byte of AX chooses, and drops the byte.
#define NEXT_ROW \
	MOVBLZX AX, DX; \
	SHRL    $8, AX; \
	SHLL    $7, DX; \
	ADDQ    BX, DX

// func activateAVX2(to *vector, rows *[256]vector, s board.Shapes)
TEXT ·activateAVX2(SB), NOSPLIT, $0-20
	MOVQ   to+0(FP), DI
	MOVQ   rows+8(FP), BX
	MOVL   s+16(FP), AX
	NEXT_ROW
	LOAD(DX)
	NEXT_ROW
	WITH_MEMORY(VADDPS, DX)
	NEXT_ROW
	WITH_MEMORY(VADDPS, DX)
	NEXT_ROW
	WITH_MEMORY(VADDPS, DX)
	VXORPS Y4, Y4, Y4
	WITH_LANES(VMAXPS, Y4, Y4, Y4, Y4)
	STORE(DI)
	VZEROUPPER
	RET

// func scatterAVX2(rows *[256]vector, s board.Shapes, active, v *vector, scale float32)
TEXT ·scatterAVX2(SB), NOSPLIT, $0-36
	MOVQ         rows+0(FP), BX
	MOVL         s+8(FP), AX
	MOVQ         active+16(FP), DI
	MOVQ         v+24(FP), SI
	VBROADCASTSS scale+32(FP), Y8
	VXORPS       Y9, Y9, Y9
	VCMPPS       $1, (DI), Y9, Y0
	VCMPPS       $1, 32(DI), Y9, Y1
	VCMPPS       $1, 64(DI), Y9, Y2
	VCMPPS       $1, 96(DI), Y9, Y3
	WITH_MEMORY(VANDPS, SI)
	VMULPS       Y8, Y0, Y4
	VMULPS       Y8, Y1, Y5
	VMULPS       Y8, Y2, Y6
	VMULPS       Y8, Y3, Y7
	MOVL         $4, CX

row:
	NEXT_ROW
	LOAD(DX)
	WITH_LANES(VADDPS, Y4, Y5, Y6, Y7)
	STORE(DX)
	DECL CX
	JNZ  row
	VZEROUPPER
	RET

// func addScaledAVX2(to, v *vector, scale float32)
TEXT ·addScaledAVX2(SB), NOSPLIT, $0-20
	MOVQ         to+0(FP), DI
	MOVQ         v+8(FP), SI
	VBROADCASTSS scale+16(FP), Y4
	LOAD(SI)
	WITH_LANES(VMULPS, Y4, Y4, Y4, Y4)
	WITH_MEMORY(VADDPS, DI)
	STORE(DI)
	VZEROUPPER
	RET

// func dotAVX2(a, b *vector) (sum float32)
TEXT ·dotAVX2(SB), NOSPLIT, $0-20
	MOVQ         a+0(FP), DI
	MOVQ         b+8(FP), SI
	LOAD(SI)
	WITH_MEMORY(VMULPS, DI)
	VADDPS       Y1, Y0, Y0
	VADDPS       Y3, Y2, Y2
	VADDPS       Y2, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDPS       X1, X0, X0
	VHADDPS      X0, X0, X0
	VHADDPS      X0, X0, X0
	VMOVSS       X0, sum+16(FP)
	VZEROUPPER
	RET
