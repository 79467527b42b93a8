package nn

import "github.com/gridpilot/gridpilot/host/internal/vision/nn/gemm"

// A Tensor is a batch of pictures of one size, each with a border of zeros.
type Tensor struct {
	Batch, Width, Height, Channels int
	Pad                            int
	Data                           []float32
}

// Offset returns where the channels of a pixel begin in Data. The border lies at negative x and y.
func (t *Tensor) Offset(picture, x, y int) int {
	return ((picture*(t.Height+2*t.Pad)+y+t.Pad)*(t.Width+2*t.Pad) + x + t.Pad) * t.Channels
}

// At returns the channels of a pixel.
func (t *Tensor) At(picture, x, y int) []float32 {
	return t.Data[t.Offset(picture, x, y):][:t.Channels]
}

// Row returns the channels of all pixels in a row.
func (t *Tensor) Row(picture, y int) []float32 {
	return t.Data[t.Offset(picture, 0, y):][:t.Width*t.Channels]
}

// A Pass runs a net on batches of one size. It is for one goroutine.
type Pass struct {
	// Tensors holds the input, and then what each layer makes of the one before.
	Tensors []Tensor
	// Products are the layers.
	Products []gemm.Product
}

// NewPass returns a pass for up to batch pictures, which must be large enough to give an output.
func (n *Net) NewPass(batch, width, height int) *Pass {
	p := &Pass{}
	add := func(channels, pad int) {
		p.Tensors = append(p.Tensors, Tensor{batch, width, height, channels, pad, make([]float32, batch*(width+2*pad)*(height+2*pad)*channels)})
	}
	for _, l := range n.Layers {
		add(l.In, l.Pad)
		shrink := func(side int) int { return (side+2*l.Pad-(l.Size-1)*l.Dilation-1)/l.Stride + 1 }
		width, height = shrink(width), shrink(height)
	}
	add(n.Layers[len(n.Layers)-1].Out, 0)
	for i, l := range n.Layers {
		p.Products = append(p.Products, l.product(&p.Tensors[i], &p.Tensors[i+1]))
	}
	p.Products[len(n.Layers)-1].Rectify = 0
	return p
}

func (l Layer) product(in, out *Tensor) gemm.Product {
	pixels := out.Batch * out.Width * out.Height
	p := gemm.Product{
		A: in.Data, B: l.Weights, C: out.Data, Bias: l.Bias, Width: l.Out, Rectify: rectify,
		ARows: make([]int32, 0, pixels), CRows: make([]int32, 0, pixels),
	}
	for row := range out.Batch * out.Height {
		picture, y := row/out.Height, row%out.Height
		for x := range out.Width {
			p.ARows = append(p.ARows, int32(in.Offset(picture, x*l.Stride-l.Pad, y*l.Stride-l.Pad)))
			p.CRows = append(p.CRows, int32(out.Offset(picture, x, y)))
		}
	}
	for tap := range l.Size * l.Size {
		for c := range l.In {
			p.ACols = append(p.ACols, int32(in.Offset(0, tap%l.Size*l.Dilation-l.Pad, tap/l.Size*l.Dilation-l.Pad)+c))
		}
	}
	return p
}

// Input returns the tensor to fill before [Pass.Run].
func (p *Pass) Input() *Tensor { return &p.Tensors[0] }

// Run runs the net on the first so many pictures of the input. The next run overwrites the result.
func (p *Pass) Run(pictures int) *Tensor {
	for i, product := range p.Products {
		out := &p.Tensors[i+1]
		product.ARows = product.ARows[:pictures*out.Width*out.Height]
		product.Run()
	}
	return &p.Tensors[len(p.Products)]
}
