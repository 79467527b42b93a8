#include "go_asm.h"
#include "textflag.h"

#define START(i, p, q, r, s) \
	MOVD (tile_start+8*i)(R0), R11 \
	VLD1 (R11), [p.S4, q.S4, r.S4, s.S4]

#define ADD_ROW(row, p, q, r, s) \
	ADD   R11<<2, row, R12  \
	VLD1R (R12), [V28.S4]   \
	VFMLA V24.S4, V28.S4, p.S4 \
	VFMLA V25.S4, V28.S4, q.S4 \
	VFMLA V26.S4, V28.S4, r.S4 \
	VFMLA V27.S4, V28.S4, s.S4

// The assembler has no names for these two: FMUL V24.4S, Vn.4S, V28.4S and FMAX Vn.4S, Vn.4S, V24.4S.
#define RECTIFY(n) \
	WORD $(0x6e20dc00 | 28<<16 | (n)<<5 | 24) \
	WORD $(0x4e20f400 | 24<<16 | (n)<<5 | (n))

#define FINISH(i, p, q, r, s) \
	RECTIFY(4*i)               \
	RECTIFY(4*i+1)             \
	RECTIFY(4*i+2)             \
	RECTIFY(4*i+3)             \
	MOVD (tile_c+8*i)(R0), R11 \
	VST1 [p.S4, q.S4, r.S4, s.S4], (R11)

// func kernel(t *tile)
TEXT ·kernel(SB), NOSPLIT, $0-8
	MOVD t+0(FP), R0
	LDP  (tile_a+0)(R0), (R1, R2)
	LDP  (tile_a+16)(R0), (R3, R4)
	LDP  (tile_a+32)(R0), (R5, R6)
	MOVD tile_b(R0), R7
	MOVD tile_cols(R0), R8
	MOVD tile_depth(R0), R9
	MOVD tile_stride(R0), R10
	START(0, V0, V1, V2, V3)
	START(1, V4, V5, V6, V7)
	START(2, V8, V9, V10, V11)
	START(3, V12, V13, V14, V15)
	START(4, V16, V17, V18, V19)
	START(5, V20, V21, V22, V23)

next:
	MOVWU.P 4(R8), R11
	VLD1    (R7), [V24.S4, V25.S4, V26.S4, V27.S4]
	ADD_ROW(R1, V0, V1, V2, V3)
	ADD_ROW(R2, V4, V5, V6, V7)
	ADD_ROW(R3, V8, V9, V10, V11)
	ADD_ROW(R4, V12, V13, V14, V15)
	ADD_ROW(R5, V16, V17, V18, V19)
	ADD_ROW(R6, V20, V21, V22, V23)
	ADD     R10, R7
	SUBS    $1, R9
	BNE     next

	ADD   $tile_slope, R0, R11
	VLD1R (R11), [V28.S4]
	FINISH(0, V0, V1, V2, V3)
	FINISH(1, V4, V5, V6, V7)
	FINISH(2, V8, V9, V10, V11)
	FINISH(3, V12, V13, V14, V15)
	FINISH(4, V16, V17, V18, V19)
	FINISH(5, V20, V21, V22, V23)
	RET
