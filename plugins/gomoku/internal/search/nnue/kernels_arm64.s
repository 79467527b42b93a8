#include "go_asm.h"
#include "textflag.h"

// Sizes in bytes. A register holds half a group.
#define POINT 64
#define ROW (const_planeRow*POINT)
#define MARGIN (const_planeMargin*POINT)
#define VIEW 192
#define DIAGONALS (4096*128)

// Go's assembler lacks all but the first of these. They take the numbers of registers, in Go's order, and
// work on 16-bit lanes.
#define ENCODE(op, m, n, d) WORD $(op | (m)<<16 | (n)<<5 | (d))
#define ADD16(m, n, d) ENCODE(0x4e608400, m, n, d)
#define SMAX(m, n, d) ENCODE(0x4e606400, m, n, d)
#define SQADD(m, n, d) ENCODE(0x4e600c00, m, n, d)
#define UQADD(m, n, d) ENCODE(0x6e600c00, m, n, d)
#define SQRDMULH(m, n, d) ENCODE(0x6e60b400, m, n, d)
#define SMLAL(m, n, d) ENCODE(0x0e608000, m, n, d)
#define SMLAL2(m, n, d) ENCODE(0x4e608000, m, n, d)
#define SADDW(m, n, d) ENCODE(0x0e601000, m, n, d)
#define SADDW2(m, n, d) ENCODE(0x4e601000, m, n, d)
#define SQSHRN(shift, n, d) ENCODE(0x0f009400, 32-shift, n, d)
#define SQSHRN2(shift, n, d) ENCODE(0x4f009400, 32-shift, n, d)

#define ZERO(v) VEOR v.B16, v.B16, v.B16

// ADDRESS turns a point into its offset in a plane, but for the margin, and adds base.
#define ADDRESS(point, base, scratch) \
	LSR $5, point, scratch      \
	ADD scratch<<3, point, point \
	ADD point<<6, base, point

#define ADD_LINE(from) \
	VLD1.P 64(from), [V4.H8, V5.H8, V6.H8, V7.H8] \
	VADD   V4.H8, V0.H8, V0.H8                    \
	VADD   V5.H8, V1.H8, V1.H8                    \
	VADD   V6.H8, V2.H8, V2.H8                    \
	VADD   V7.H8, V3.H8, V3.H8

// EMBED leaves in V0 to V3 the rectified sum of the next pair of four lines.
#define EMBED \
	VLD1.P 64(R8), [V0.H8, V1.H8, V2.H8, V3.H8] \
	ADD_LINE(R9)                                \
	ADD_LINE(R10)                               \
	ADD_LINE(R11)                               \
	SMAX(31, 0, 0)                              \
	SMAX(31, 1, 1)                              \
	SMAX(31, 2, 2)                              \
	SMAX(31, 3, 3)

#define WIDEN(from, to) \
	SADDW(from, to, to) \
	SADDW2(from, to+1, to+1)

// func embedNEON(to *field, points []board.Point, patterns *[board.Points][4]board.Pattern, lines *lineTable)
TEXT ·embedNEON(SB), NOSPLIT, $0-48
	MOVD to+0(FP), R0
	MOVD points_base+8(FP), R1
	MOVD points_len+16(FP), R2
	MOVD patterns+32(FP), R3
	MOVD lines+40(FP), R4
	CBZ  R2, done
	ADD  $DIAGONALS, R4, R5
	ADD  $field_plainSums, R0, R12
	ADD  $64, R12, R13
	MOVD $field_plain, R14
	ADD  $MARGIN, R0
	VLD1 (R12), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD1 (R13), [V20.S4, V21.S4, V22.S4, V23.S4]
	ZERO(V31)

point:
	MOVHU.P 2(R1), R6
	ADD     R6<<3, R3, R7
	MOVHU   0(R7), R8
	MOVHU   2(R7), R9
	MOVHU   4(R7), R10
	MOVHU   6(R7), R11
	ADD     R8<<7, R4, R8
	ADD     R9<<7, R4, R9
	ADD     R10<<7, R5, R10
	ADD     R11<<7, R5, R11
	ADDRESS(R6, R0, R7)
	EMBED
	VST1    [V0.H8, V1.H8, V2.H8, V3.H8], (R6)
	ADD     R14, R6
	EMBED
	VLD1    (R6), [V4.H8, V5.H8, V6.H8, V7.H8]
	VST1    [V0.H8, V1.H8, V2.H8, V3.H8], (R6)
	VSUB    V4.H8, V0.H8, V0.H8
	VSUB    V5.H8, V1.H8, V1.H8
	VSUB    V6.H8, V2.H8, V2.H8
	VSUB    V7.H8, V3.H8, V3.H8
	WIDEN(0, 16)
	WIDEN(1, 18)
	WIDEN(2, 20)
	WIDEN(3, 22)
	SUBS    $1, R2
	BNE     point

	VST1 [V16.S4, V17.S4, V18.S4, V19.S4], (R12)
	VST1 [V20.S4, V21.S4, V22.S4, V23.S4], (R13)

done:
	RET

// MIX_WEIGHTS loads each row of a mixing into two registers, from V23 on.
#define MIX_WEIGHTS(from) \
	VLD1.P 64(from), [V23.H8, V24.H8, V25.H8, V26.H8] \
	VLD1   (from), [V27.H8, V28.H8, V29.H8, V30.H8]   \
	ZERO(V31)

// MIX takes the ith eight features of the point below and to the right of R6. It leaves them in
// V0, and the mixed ones in V1.
#define MIX(i) \
	FMOVQ (16*i+ROW+POINT)(R6), F0     \
	FMOVQ (16*i+POINT)(R6), F1         \
	FMOVQ (16*i+ROW)(R6), F2           \
	FMOVQ (16*i+ROW+2*POINT)(R6), F3   \
	FMOVQ (16*i+2*ROW+POINT)(R6), F4   \
	VADD  V2.H8, V1.H8, V1.H8          \
	VADD  V4.H8, V3.H8, V3.H8          \
	VADD  V3.H8, V1.H8, V1.H8          \
	FMOVQ (16*i)(R6), F2               \
	FMOVQ (16*i+2*POINT)(R6), F3       \
	FMOVQ (16*i+2*ROW)(R6), F4         \
	FMOVQ (16*i+2*ROW+2*POINT)(R6), F5 \
	VADD  V3.H8, V2.H8, V2.H8          \
	VADD  V5.H8, V4.H8, V4.H8          \
	VADD  V4.H8, V2.H8, V2.H8          \
	SQRDMULH(23+i%2, 0, 3)             \
	SQRDMULH(25+i%2, 1, 1)             \
	SQRDMULH(27+i%2, 2, 2)             \
	VADD  V3.H8, V1.H8, V1.H8          \
	ADD16(29+i%2, 2, 2)                \
	VADD  V2.H8, V1.H8, V1.H8          \
	SMAX(31, 1, 1)

#define MIX_AND_SUM(i) \
	MIX(i)              \
	UQADD(0, 8+i, 8+i)  \
	UQADD(1, 12+i, 12+i)

#define SHARE(v) VUSHR $2, v.H8, v.H8

// func mixNEON(to *region, from *plane, corner int, weights *mixing)
TEXT ·mixNEON(SB), NOSPLIT, $0-32
	MOVD to+0(FP), R0
	MOVD from+8(FP), R6
	MOVD corner+16(FP), R2
	MOVD weights+24(FP), R3
	ADD  R2<<6, R6, R6
	SUB  $MARGIN, R6
	MIX_WEIGHTS(R3)
	ZERO(V8); ZERO(V9); ZERO(V10); ZERO(V11)
	ZERO(V12); ZERO(V13); ZERO(V14); ZERO(V15)
	MOVD $const_RegionSide, R4

row:
	MOVD $const_RegionSide, R5

point:
	MIX_AND_SUM(0)
	MIX_AND_SUM(1)
	MIX_AND_SUM(2)
	MIX_AND_SUM(3)
	ADD  $POINT, R6
	SUBS $1, R5
	BNE  point
	ADD  $(ROW-const_RegionSide*POINT), R6
	SUBS $1, R4
	BNE  row

	SHARE(V8); SHARE(V9); SHARE(V10); SHARE(V11)
	SHARE(V12); SHARE(V13); SHARE(V14); SHARE(V15)
	FSTPQ (F8, F9), 0(R0)
	FSTPQ (F10, F11), 32(R0)
	FSTPQ (F12, F13), 64(R0)
	FSTPQ (F14, F15), 96(R0)
	FSTPQ (F10, F11), (VIEW+0)(R0)
	FSTPQ (F8, F9), (VIEW+32)(R0)
	FSTPQ (F14, F15), (VIEW+64)(R0)
	FSTPQ (F12, F13), (VIEW+96)(R0)
	RET

// INPUTS adds the inputs in V4 and V5 to eight outputs, whose sums start at some register.
#define INPUTS(sums) \
	VLD2.P 32(R2), [V0.H8, V1.H8] \
	SMLAL(4, 0, sums)             \
	SMLAL2(4, 0, sums+1)          \
	SMLAL(5, 1, sums)             \
	SMLAL2(5, 1, sums+1)

#define OUTPUTS(sums, to) \
	SQSHRN(const_weightShift, sums, to)    \
	SQSHRN2(const_weightShift, sums+1, to) \
	SMAX(31, to, to)

// func layerNEON(to *pair, inputs []pair, weights []inputPair, b *bias, floor int16)
TEXT ·layerNEON(SB), NOSPLIT, $0-66
	MOVD   to+0(FP), R0
	MOVD   inputs_base+8(FP), R1
	MOVD   weights_base+32(FP), R2
	MOVD   weights_len+40(FP), R3
	MOVD   b+56(FP), R4
	MOVH   floor+64(FP), R5
	VDUP   R5, V31.H8
	VLD1.P 64(R4), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD1   (R4), [V20.S4, V21.S4, V22.S4, V23.S4]

two:
	VLD2R.P 4(R1), [V4.H8, V5.H8]
	INPUTS(16)
	INPUTS(18)
	INPUTS(20)
	INPUTS(22)
	SUBS    $1, R3
	BNE     two

	OUTPUTS(16, 0)
	OUTPUTS(18, 1)
	OUTPUTS(20, 2)
	OUTPUTS(22, 3)
	VST1 [V0.H8, V1.H8, V2.H8, V3.H8], (R0)
	RET

// GATHER loads the next pair into V0 to V3, and adds its half to four registers.
#define GATHER(sums) \
	VLD1.P 64(R1), [V0.H8, V1.H8, V2.H8, V3.H8] \
	VUSHR  $1, V0.H8, V4.H8                     \
	VUSHR  $1, V1.H8, V5.H8                     \
	VUSHR  $1, V2.H8, V6.H8                     \
	VUSHR  $1, V3.H8, V7.H8                     \
	SQADD(4, sums, sums)                        \
	SQADD(5, sums+1, sums+1)                    \
	SQADD(6, sums+2, sums+2)                    \
	SQADD(7, sums+3, sums+3)

// func gatherNEON(to *pool, regions []region, mover int)
TEXT ·gatherNEON(SB), NOSPLIT, $0-40
	MOVD to+0(FP), R0
	MOVD regions_base+8(FP), R1
	MOVD regions_len+16(FP), R2
	MOVD mover+32(FP), R3
	MOVD $VIEW, R4
	MADD R3, R1, R4, R1
	ZERO(V16); ZERO(V17); ZERO(V18); ZERO(V19)
	ZERO(V20); ZERO(V21); ZERO(V22); ZERO(V23)
	ZERO(V24); ZERO(V25); ZERO(V26); ZERO(V27)
	ZERO(V28); ZERO(V29); ZERO(V30); ZERO(V31)

region:
	GATHER(16)
	GATHER(20)
	GATHER(24)
	SMAX(0, 28, 28)
	SMAX(1, 29, 29)
	SMAX(2, 30, 30)
	SMAX(3, 31, 31)
	ADD  $VIEW, R1
	SUBS $1, R2
	BNE  region

	VST1   [V16.H8, V17.H8, V18.H8, V19.H8], (R0)
	ADD    $128, R0
	VST1.P [V20.H8, V21.H8, V22.H8, V23.H8], 64(R0)
	VST1.P [V24.H8, V25.H8, V26.H8, V27.H8], 64(R0)
	VST1   [V28.H8, V29.H8, V30.H8, V31.H8], (R0)
	RET

// PROJECT adds the ith eight of each pair of a point's features to V6 and V7, by their weights.
#define PROJECT(i) \
	MIX(i)                  \
	FMOVQ (16*i)(R7), F2    \
	SMLAL(0, 8+i, 6)        \
	SMLAL2(0, 8+i, 7)       \
	SMLAL(2, 12+i, 6)       \
	SMLAL2(2, 12+i, 7)      \
	SMLAL(1, 16+i, 6)       \
	SMLAL2(1, 16+i, 7)

// func projectNEON(to []int32, moves []board.Point, from *field, mix *mixing, weights *[3]pair)
TEXT ·projectNEON(SB), NOSPLIT, $0-72
	MOVD   to_base+0(FP), R0
	MOVD   moves_base+24(FP), R1
	MOVD   moves_len+32(FP), R2
	MOVD   from+48(FP), R3
	MOVD   mix+56(FP), R4
	MOVD   weights+64(FP), R5
	CBZ    R2, done
	MOVD   $(field_plain+MARGIN), R8
	MIX_WEIGHTS(R4)
	VLD1.P 64(R5), [V8.H8, V9.H8, V10.H8, V11.H8]
	VLD1.P 64(R5), [V12.H8, V13.H8, V14.H8, V15.H8]
	VLD1   (R5), [V16.H8, V17.H8, V18.H8, V19.H8]

move:
	MOVHU.P 2(R1), R6
	ADDRESS(R6, R3, R7) // which, with no margin, is above and to the left
	ADD     R8, R6, R7
	ZERO(V6)
	ZERO(V7)
	PROJECT(0)
	PROJECT(1)
	PROJECT(2)
	PROJECT(3)
	VADD    V7.S4, V6.S4, V6.S4
	VADDV   V6.S4, V6
	FMOVS.P F6, 4(R0)
	SUBS    $1, R2
	BNE     move

done:
	RET
