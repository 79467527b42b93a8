#include "textflag.h"

// ROWS sets R8 to R11 to the offsets in the table of lines that the four bytes of shapes choose.
#define ROWS(at, base) \
	MOVBLZX at+0(base), R8;  \
	MOVBLZX at+1(base), R9;  \
	MOVBLZX at+2(base), R10; \
	MOVBLZX at+3(base), R11; \
	SHLL    $7, R8;          \
	SHLL    $7, R9;          \
	SHLL    $7, R10;         \
	SHLL    $7, R11

// ACTIVATE sums and rectifies 16 lanes of those rows. BX is the table, and Y14 is zero.
#define ACTIVATE(at, to) \
	VMOVDQU at(BX)(R8*1), to;      \
	VPADDW  at(BX)(R9*1), to, to;  \
	VPADDW  at(BX)(R10*1), to, to; \
	VPADDW  at(BX)(R11*1), to, to; \
	VPMAXSW Y14, to, to

// APPLY adds a point's activations to the pool in Y0 to Y3, or takes them from it.
#define APPLY(op) \
	ACTIVATE(0, Y4);  \
	ACTIVATE(32, Y5); \
	ACTIVATE(64, Y6); \
	ACTIVATE(96, Y7); \
	op Y4, Y0, Y0;    \
	op Y5, Y1, Y1;    \
	op Y6, Y2, Y2;    \
	op Y7, Y3, Y3

// ROW sets a register to the offset that one byte of AX chooses.
#define ROW(bit, to) \
	MOVL AX, to;         \
	ROLL $((39-bit)%32), to;  \
	ANDL $(255<<7), to

// SWAP changes 16 lanes of the pool for a point whose rows R8 to R10 stay, as R11 gives way to R12.
#define SWAP(at, sum) \
	VMOVDQU at(BX)(R8*1), Y4;      \
	VPADDW  at(BX)(R9*1), Y4, Y4;  \
	VPADDW  at(BX)(R10*1), Y4, Y4; \
	VPADDW  at(BX)(R11*1), Y4, Y5; \
	VPADDW  at(BX)(R12*1), Y4, Y4; \
	VPMAXSW Y14, Y5, Y5;           \
	VPMAXSW Y14, Y4, Y4;           \
	VPSUBW  Y5, sum, sum;          \
	VPADDW  Y4, sum, sum

// TOTAL adds the eight lanes of Y0 into the lowest.
#define TOTAL \
	VEXTRACTI128 $1, Y0, X1;    \
	VPADDD       X1, X0, X0;    \
	VPSHUFD      $0x4e, X0, X1; \
	VPADDD       X1, X0, X0;    \
	VPSHUFD      $0xb1, X0, X1; \
	VPADDD       X1, X0, X0

// func updateAVX2(to, from *pool, lines *[256]pool, changes []board.Change)
TEXT ·updateAVX2(SB), NOSPLIT, $0-48
	MOVQ    to+0(FP), DI
	MOVQ    from+8(FP), AX
	MOVQ    lines+16(FP), BX
	MOVQ    changes_base+24(FP), SI
	MOVQ    changes_len+32(FP), DX
	VPXOR   Y14, Y14, Y14
	VMOVDQU (AX), Y0
	VMOVDQU 32(AX), Y1
	VMOVDQU 64(AX), Y2
	VMOVDQU 96(AX), Y3

	// The first change is the stone's own point, which loses all four lines.
	ROWS(0, SI)
	APPLY(VPSUBW)
	ROWS(4, SI)
	APPLY(VPADDW)
	JMP test

change:
	// Any other differs in one line. Turn that to the low byte, and sum the rest only once.
	MOVL    (SI), AX
	MOVL    4(SI), R12
	MOVL    AX, CX
	XORL    R12, CX
	BSFL    CX, CX
	ANDL    $24, CX
	RORL    CX, AX
	RORL    CX, R12
	MOVBLZX R12, R12
	SHLL    $7, R12
	ROW(0, R11)
	ROW(8, R8)
	ROW(16, R9)
	ROW(24, R10)
	SWAP(0, Y0)
	SWAP(32, Y1)
	SWAP(64, Y2)
	SWAP(96, Y3)

test:
	ADDQ    $12, SI
	DECQ    DX
	JG      change
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	VMOVDQU Y2, 64(DI)
	VMOVDQU Y3, 96(DI)
	VZEROUPPER
	RET

// FEED adds the two inputs in Y4, times their weights at BX, to the hidden layer in Y0 to Y3.
#define FEED(at) \
	VPMADDWD at+0(BX), Y4, Y5;  \
	VPMADDWD at+32(BX), Y4, Y6; \
	VPMADDWD at+64(BX), Y4, Y7; \
	VPMADDWD at+96(BX), Y4, Y8; \
	VPADDD   Y5, Y0, Y0;        \
	VPADDD   Y6, Y1, Y1;        \
	VPADDD   Y7, Y2, Y2;        \
	VPADDD   Y8, Y3, Y3

// WEIGH rectifies eight hidden units and multiplies them by their output weights.
#define WEIGH(at, units) \
	VPMAXSD Y14, units, units; \
	VPSRAD  $10, units, units; \
	VPMULLD 4224+at(AX), units, units

// func forwardAVX2(h *head, mover, other *[Width]int16) int32
TEXT ·forwardAVX2(SB), NOSPLIT, $0-28
	MOVQ    h+0(FP), AX
	MOVQ    mover+8(FP), SI
	MOVQ    other+16(FP), DI
	MOVQ    AX, BX
	VPXOR   Y14, Y14, Y14
	VMOVDQU 4096(AX), Y0
	VMOVDQU 4128(AX), Y1
	VMOVDQU 4160(AX), Y2
	VMOVDQU 4192(AX), Y3
	XORL    CX, CX

pair:
	VPBROADCASTD (SI)(CX*4), Y4
	FEED(0)
	VPBROADCASTD (DI)(CX*4), Y4
	FEED(2048)
	ADDQ $128, BX
	INCL CX
	CMPL CX, $16
	JLT  pair

	WEIGH(0, Y0)
	WEIGH(32, Y1)
	WEIGH(64, Y2)
	WEIGH(96, Y3)
	VPADDD Y1, Y0, Y0
	VPADDD Y3, Y2, Y2
	VPADDD Y2, Y0, Y0
	TOTAL
	VMOVD X0, AX
	MOVL  AX, ret+24(FP)
	VZEROUPPER
	RET

// func projectAVX2(to []int32, moves []board.Point, shapes *[board.Points]board.Shapes, lines *[256]pool, side int, weights *[Width]int16)
TEXT ·projectAVX2(SB), NOSPLIT, $0-80
	MOVQ    to_base+0(FP), DI
	MOVQ    moves_base+24(FP), SI
	MOVQ    moves_len+32(FP), CX
	MOVQ    shapes+48(FP), DX
	MOVQ    side+64(FP), BX
	SHLQ    $6, BX
	ADDQ    lines+56(FP), BX
	MOVQ    weights+72(FP), AX
	VMOVDQU (AX), Y2
	VMOVDQU 32(AX), Y3
	VPXOR   Y14, Y14, Y14
	JMP     test

move:
	MOVWLZX  (SI), AX
	LEAQ     (DX)(AX*4), AX
	ROWS(0, AX)
	ACTIVATE(0, Y0)
	ACTIVATE(32, Y1)
	VPMADDWD Y2, Y0, Y0
	VPMADDWD Y3, Y1, Y1
	VPADDD   Y1, Y0, Y0
	TOTAL
	VMOVD    X0, (DI)
	ADDQ     $2, SI
	ADDQ     $4, DI

test:
	DECQ CX
	JGE  move
	VZEROUPPER
	RET
