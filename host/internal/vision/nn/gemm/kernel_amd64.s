#include "go_asm.h"
#include "textflag.h"

#define START(i, lo, hi) \
	MOVQ    (tile_start+8*i)(DI), AX \
	VMOVUPS (AX), lo                 \
	VMOVUPS 32(AX), hi

#define ADD(row, lo, hi) \
	VBROADCASTSS (row)(AX*4), Y14 \
	VFMADD231PS  Y12, Y14, lo     \
	VFMADD231PS  Y13, Y14, hi

#define FINISH(i, lo, hi) \
	MOVQ    (tile_c+8*i)(DI), AX \
	VMULPS  lo, Y14, Y12         \
	VMULPS  hi, Y14, Y13         \
	VMAXPS  lo, Y12, lo          \
	VMAXPS  hi, Y13, hi          \
	VMOVUPS lo, (AX)             \
	VMOVUPS hi, 32(AX)

// func kernel(t *tile)
TEXT ·kernel(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), DI
	MOVQ (tile_a+0)(DI), R8
	MOVQ (tile_a+8)(DI), R9
	MOVQ (tile_a+16)(DI), R10
	MOVQ (tile_a+24)(DI), R11
	MOVQ (tile_a+32)(DI), R12
	MOVQ (tile_a+40)(DI), R13
	MOVQ tile_b(DI), BX
	MOVQ tile_cols(DI), SI
	MOVQ tile_depth(DI), CX
	MOVQ tile_stride(DI), DX
	START(0, Y0, Y1)
	START(1, Y2, Y3)
	START(2, Y4, Y5)
	START(3, Y6, Y7)
	START(4, Y8, Y9)
	START(5, Y10, Y11)

next:
	MOVL    (SI), AX
	VMOVUPS (BX), Y12
	VMOVUPS 32(BX), Y13
	ADD(R8, Y0, Y1)
	ADD(R9, Y2, Y3)
	ADD(R10, Y4, Y5)
	ADD(R11, Y6, Y7)
	ADD(R12, Y8, Y9)
	ADD(R13, Y10, Y11)
	ADDQ    $4, SI
	ADDQ    DX, BX
	DECQ    CX
	JNZ     next

	VBROADCASTSS tile_slope(DI), Y14
	FINISH(0, Y0, Y1)
	FINISH(1, Y2, Y3)
	FINISH(2, Y4, Y5)
	FINISH(3, Y6, Y7)
	FINISH(4, Y8, Y9)
	FINISH(5, Y10, Y11)
	VZEROUPPER
	RET
