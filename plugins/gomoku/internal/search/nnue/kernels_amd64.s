#include "go_asm.h"
#include "textflag.h"

// Sizes in bytes. A register holds one group.
#define POINT 64
#define ROW (const_planeRow*POINT)
#define MARGIN (const_planeMargin*POINT)
#define VIEW 192
#define DIAGONALS (4096*128)

// OFFSET turns a point into its offset in a plane, but for the margin.
#define OFFSET(point, scratch) \
	MOVL point, scratch           \
	SHRL $5, scratch              \
	LEAL (point)(scratch*8), point \
	SHLL $6, point

// func compareAVX2(changed *[board.Points]board.Point, seen, now *[board.Points][4]board.Pattern, cols, rows int) int
//
// It takes four points at a time, and always writes four to the list, of which some stay.
TEXT ·compareAVX2(SB), NOSPLIT, $0-48
	MOVQ changed+0(FP), DI
	MOVQ seen+8(FP), R8
	MOVQ now+16(FP), SI
	MOVQ cols+24(FP), R9
	MOVQ rows+32(FP), R10
	LEAQ ·unequal(SB), R11
	MOVQ $0x0001000100010001, R12
	XORQ CX, CX
	XORQ R13, R13
	SHLQ $5, R10

row:
	MOVQ  R13, BX
	LEAQ  (R13)(R9*1), R14
	MOVQ  R13, R15
	IMULQ R12, R15

four:
	VMOVDQU   (SI)(BX*8), Y0
	VPCMPEQQ  (R8)(BX*8), Y0, Y1
	VMOVDQU   Y0, (R8)(BX*8)
	VMOVMSKPD Y1, AX
	SHLL      $4, AX
	MOVQ      (R11)(AX*1), DX
	ADDQ      R15, DX
	MOVQ      DX, (DI)(CX*2)
	ADDQ      8(R11)(AX*1), CX
	LEAQ      (R15)(R12*4), R15
	ADDQ      $4, BX
	CMPQ      BX, R14
	JLT       four
	ADDQ      $32, R13
	CMPQ      R13, R10
	JLT       row
	MOVQ      CX, ret+40(FP)
	VZEROUPPER
	RET

#define EMBED(at) \
	VMOVDQU (at)(R8)(AX*1), Y0      \
	VPADDW  (at)(R8)(BX*1), Y0, Y0  \
	VPADDW  (at)(R9)(R11*1), Y0, Y0 \
	VPADDW  (at)(R9)(R12*1), Y0, Y0 \
	VPMAXSW Y14, Y0, Y0

#define EMBED_TO_MIX(at) \
	EMBED(at) \
	VMOVDQU Y0, (field_toMix+MARGIN+at)(DI)(DX*1)

#define EMBED_PLAIN(at, low, high) \
	EMBED(64+at)                                           \
	VPSUBW       (field_plain+MARGIN+at)(DI)(DX*1), Y0, Y1 \
	VMOVDQU      Y0, (field_plain+MARGIN+at)(DI)(DX*1)     \
	VEXTRACTI128 $1, Y1, X2                                \
	VPMOVSXWD    X1, Y1                                    \
	VPMOVSXWD    X2, Y2                                    \
	VPADDD       Y1, low, low                              \
	VPADDD       Y2, high, high

// func embedAVX2(to *field, points []board.Point, patterns *[board.Points][4]board.Pattern, lines *lineTable)
TEXT ·embedAVX2(SB), NOSPLIT, $0-48
	MOVQ  to+0(FP), DI
	MOVQ  points_base+8(FP), SI
	MOVQ  points_len+16(FP), CX
	MOVQ  patterns+32(FP), R10
	MOVQ  lines+40(FP), R8
	LEAQ  DIAGONALS(R8), R9
	VPXOR Y14, Y14, Y14
	TESTQ CX, CX
	JZ    done

	VMOVDQU (field_plainSums+0)(DI), Y4
	VMOVDQU (field_plainSums+32)(DI), Y5
	VMOVDQU (field_plainSums+64)(DI), Y6
	VMOVDQU (field_plainSums+96)(DI), Y7

point:
	MOVWLZX (SI), DX
	MOVWLZX 0(R10)(DX*8), AX
	MOVWLZX 2(R10)(DX*8), BX
	MOVWLZX 4(R10)(DX*8), R11
	MOVWLZX 6(R10)(DX*8), R12
	SHLL    $7, AX
	SHLL    $7, BX
	SHLL    $7, R11
	SHLL    $7, R12
	OFFSET(DX, R13)
	EMBED_TO_MIX(0)
	EMBED_TO_MIX(32)
	EMBED_PLAIN(0, Y4, Y5)
	EMBED_PLAIN(32, Y6, Y7)
	ADDQ    $2, SI
	DECQ    CX
	JNZ     point

	VMOVDQU Y4, (field_plainSums+0)(DI)
	VMOVDQU Y5, (field_plainSums+32)(DI)
	VMOVDQU Y6, (field_plainSums+64)(DI)
	VMOVDQU Y7, (field_plainSums+96)(DI)

done:
	VZEROUPPER
	RET

// COLUMN loads the point x of the row at SI, and the sum of those above and below it.
#define COLUMN(x, own, ends) \
	VMOVDQU (x*POINT)(SI), own     \
	VMOVDQU (x*POINT-ROW)(SI), ends \
	VPADDW  (x*POINT+ROW)(SI), ends, ends

// MIX leaves in Y6 the mixed features of a point, from its own column and the two beside it. It
// overwrites the left one.
#define MIX(left, leftEnds, own, ends, right, rightEnds) \
	VPADDW    right, left, left             \
	VPADDW    ends, left, left              \
	VPADDW    rightEnds, leftEnds, leftEnds \
	VPMULHRSW Y11, left, left               \
	VPMULHRSW Y12, leftEnds, leftEnds       \
	VPMULHRSW Y10, own, Y6                  \
	VPADDW    leftEnds, left, left          \
	VPADDW    Y13, Y6, Y6                   \
	VPADDW    left, Y6, Y6                  \
	VPMAXSW   Y14, Y6, Y6

#define MIX_WEIGHTS(from) \
	VMOVDQU 0(from), Y10  \
	VMOVDQU 32(from), Y11 \
	VMOVDQU 64(from), Y12 \
	VMOVDQU 96(from), Y13 \
	VPXOR   Y14, Y14, Y14

#define MIX_AND_SUM(left, leftEnds, own, ends, right, rightEnds) \
	MIX(left, leftEnds, own, ends, right, rightEnds) \
	VPADDUSW own, Y7, Y7                             \
	VPADDUSW Y6, Y8, Y8

// func mixAVX2(to *region, from *plane, corner int, weights *mixing)
TEXT ·mixAVX2(SB), NOSPLIT, $0-32
	MOVQ to+0(FP), DI
	MOVQ corner+16(FP), BX
	SHLQ $6, BX
	ADDQ from+8(FP), BX
	MOVQ weights+24(FP), AX
	MIX_WEIGHTS(AX)
	XORL DX, DX

colour:
	LEAQ  (BX)(DX*1), SI
	VPXOR Y7, Y7, Y7
	VPXOR Y8, Y8, Y8
	MOVL  $const_RegionSide, CX

row:
	COLUMN(-1, Y0, Y1)
	COLUMN(0, Y2, Y3)
	COLUMN(1, Y4, Y5)
	MIX_AND_SUM(Y0, Y1, Y2, Y3, Y4, Y5)
	COLUMN(2, Y0, Y1)
	MIX_AND_SUM(Y2, Y3, Y4, Y5, Y0, Y1)
	COLUMN(3, Y2, Y3)
	MIX_AND_SUM(Y4, Y5, Y0, Y1, Y2, Y3)
	COLUMN(4, Y4, Y5)
	MIX_AND_SUM(Y0, Y1, Y2, Y3, Y4, Y5)
	COLUMN(5, Y0, Y1)
	MIX_AND_SUM(Y2, Y3, Y4, Y5, Y0, Y1)
	ADDQ $ROW, SI
	DECL CX
	JNZ  row

	VPSRLW  $2, Y7, Y7
	VPSRLW  $2, Y8, Y8
	VMOVDQU Y7, 0(DI)(DX*1)
	VMOVDQU Y8, 64(DI)(DX*1)
	XORL    $32, DX
	VMOVDQU Y7, VIEW(DI)(DX*1)
	VMOVDQU Y8, (VIEW+64)(DI)(DX*1)
	JNZ     colour
	VZEROUPPER
	RET

// INPUTS adds the ith pair of inputs at SI to the 32 sums.
#define INPUTS(i) \
	VPBROADCASTD (4*i)(SI), Y4         \
	VPMADDWD     (128*i)(BX), Y4, Y5    \
	VPMADDWD     (128*i+32)(BX), Y4, Y6 \
	VPMADDWD     (128*i+64)(BX), Y4, Y7 \
	VPMADDWD     (128*i+96)(BX), Y4, Y8 \
	VPADDD       Y5, Y0, Y0             \
	VPADDD       Y6, Y1, Y1             \
	VPADDD       Y7, Y2, Y2             \
	VPADDD       Y8, Y3, Y3

// OUTPUTS stores sixteen sums. Packing interleaves the halves of two registers, which is undone.
#define OUTPUTS(low, high, at) \
	VPSRAD    $const_weightShift, low, low   \
	VPSRAD    $const_weightShift, high, high \
	VPACKSSDW high, low, low                 \
	VPERMQ    $0xd8, low, low                \
	VPMAXSW   Y9, low, low                   \
	VMOVDQU   low, at(DI)

// func layerAVX2(to *pair, inputs []pair, weights []inputPair, b *bias, floor int16)
TEXT ·layerAVX2(SB), NOSPLIT, $0-66
	MOVQ         to+0(FP), DI
	MOVQ         inputs_base+8(FP), SI
	MOVQ         weights_base+32(FP), BX
	MOVQ         weights_len+40(FP), CX
	MOVQ         b+56(FP), AX
	MOVWLZX      floor+64(FP), DX
	VMOVD        DX, X9
	VPBROADCASTW X9, Y9
	VMOVDQU      0(AX), Y0
	VMOVDQU      32(AX), Y1
	VMOVDQU      64(AX), Y2
	VMOVDQU      96(AX), Y3

eight:
	INPUTS(0)
	INPUTS(1)
	INPUTS(2)
	INPUTS(3)
	ADDQ $16, SI
	ADDQ $512, BX
	SUBQ $4, CX
	JGT  eight
	OUTPUTS(Y0, Y1, 0)
	OUTPUTS(Y2, Y3, 32)
	VZEROUPPER
	RET

#define GATHER(at, sum) \
	VMOVDQU at(SI), Y10  \
	VPSRAW  $1, Y10, Y11 \
	VPADDSW Y11, sum, sum

// func gatherAVX2(to *pool, regions []region, mover int)
TEXT ·gatherAVX2(SB), NOSPLIT, $0-40
	MOVQ   to+0(FP), DI
	MOVQ   regions_len+16(FP), CX
	MOVQ   mover+32(FP), SI
	IMULQ  $VIEW, SI
	ADDQ   regions_base+8(FP), SI
	VPXOR  Y0, Y0, Y0
	VPXOR  Y1, Y1, Y1
	VPXOR  Y2, Y2, Y2
	VPXOR  Y3, Y3, Y3
	VPXOR  Y4, Y4, Y4
	VPXOR  Y5, Y5, Y5
	VPXOR  Y6, Y6, Y6
	VPXOR  Y7, Y7, Y7

region:
	GATHER(0, Y0)
	GATHER(32, Y1)
	GATHER(64, Y2)
	GATHER(96, Y3)
	GATHER(128, Y4)
	VPMAXSW Y10, Y6, Y6
	GATHER(160, Y5)
	VPMAXSW Y10, Y7, Y7
	ADDQ    $(2*VIEW), SI
	DECQ    CX
	JNZ     region

	VMOVDQU Y0, 0(DI)
	VMOVDQU Y1, 32(DI)
	VMOVDQU Y2, 128(DI)
	VMOVDQU Y3, 160(DI)
	VMOVDQU Y4, 192(DI)
	VMOVDQU Y5, 224(DI)
	VMOVDQU Y6, 256(DI)
	VMOVDQU Y7, 288(DI)
	VZEROUPPER
	RET

// PROJECT leaves in sum the weighted features of the group at SI. Its weights start at some offset.
#define PROJECT(at, sum) \
	COLUMN(-1, Y0, Y1)                \
	COLUMN(0, Y2, Y3)                 \
	COLUMN(1, Y4, Y5)                 \
	MIX(Y0, Y1, Y2, Y3, Y4, Y5)       \
	VMOVDQU  field_plain(SI), Y0      \
	VPMADDWD at(R8), Y2, Y2           \
	VPMADDWD (64+at)(R8), Y0, Y0      \
	VPMADDWD (128+at)(R8), Y6, Y6     \
	VPADDD   Y0, Y2, sum              \
	VPADDD   Y6, sum, sum

// func projectAVX2(to []int32, moves []board.Point, from *field, mix *mixing, weights *[3]pair)
TEXT ·projectAVX2(SB), NOSPLIT, $0-72
	MOVQ  to_base+0(FP), DI
	MOVQ  moves_base+24(FP), R9
	MOVQ  moves_len+32(FP), CX
	MOVQ  from+48(FP), BX
	MOVQ  mix+56(FP), AX
	MOVQ  weights+64(FP), R8
	MIX_WEIGHTS(AX)
	TESTQ CX, CX
	JZ    done

move:
	MOVWLZX      (R9), AX
	OFFSET(AX, DX)
	LEAQ         MARGIN(BX)(AX*1), SI
	PROJECT(0, Y7)
	ADDQ         $32, SI
	PROJECT(32, Y8)
	VPADDD       Y7, Y8, Y0
	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VPSHUFD      $0x4e, X0, X1
	VPADDD       X1, X0, X0
	VPSHUFD      $0xb1, X0, X1
	VPADDD       X1, X0, X0
	VMOVD        X0, (DI)
	ADDQ         $2, R9
	ADDQ         $4, DI
	DECQ         CX
	JNZ          move

done:
	VZEROUPPER
	RET
