# make demo   builds gridpilot and watches it play; needs only Go
# make test   installs what the tests need, and runs them all

# Debian packages for the tests: a desktop, three games that we did not write, a browser, and an
# emulator for the arm64 kernels.
PACKAGES := gcc libc6-dev xvfb openbox xdotool x11-xserver-utils x11-xkb-utils dbus at-spi2-core \
	libfaketime kdiamond bovo sgt-puzzles chromium fonts-dejavu-core python3 iproute2 qemu-user

# Cases from outside the project are used if they lie beside it.
TEST_GRIDPILOT_DATA ?= $(abspath $(wildcard ../shared/data))
export TEST_GRIDPILOT_DATA

TOOLS := $(CURDIR)/.tools
export PATH := $(TOOLS):$(PATH)

.PHONY: build demo test test-windows fuzz tools lint generate dist clean

build:
	CGO_ENABLED=0 go build -o bin/ ./...

demo: build
	bin/gridpilot demo

# The race detector makes loops over pixels so slow that timed games cannot be played, so it leaves
# out vision and the picture codecs, which start no goroutine.
RACE := -race $(patsubst %,-gcflags=%=-race=false,./host/internal/vision/... image image/color image/draw image/internal/... image/jpeg image/png compress/flate compress/zlib hash/adler32)

ENGINE := ./plugins/gomoku/internal/search

test:
	@scripts/need-packages.sh $(PACKAGES)
	go build $(RACE) -o bin/race/ ./...
	GORACE=atexit_sleep_ms=0 TEST_GRIDPILOT_DESKTOP=1 TEST_GRIDPILOT_BIN="$(CURDIR)/bin/race" \
		go test $(RACE) -count=1 -timeout=12m ./...
	GOARCH=arm64 go test -exec qemu-aarch64 -count=1 $(ENGINE)/nnue ./host/internal/vision/nn/gemm
	GOEXPERIMENT=simd go test -tags tuner -count=1 $(ENGINE)/train $(ENGINE)/tuner

test-windows:
	scripts/test-windows.sh

FUZZTIME ?= 1m

fuzz:
	scripts/fuzz.sh $(FUZZTIME)

dist:
	scripts/dist.sh

tools: .tools/golangci-lint .tools/buf .tools/protoc-gen-go .tools/protoc-gen-go-grpc

.tools/golangci-lint:
	GOBIN="$(TOOLS)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
.tools/buf:
	GOBIN="$(TOOLS)" go install github.com/bufbuild/buf/cmd/buf@v1.75.0
.tools/protoc-gen-go:
	GOBIN="$(TOOLS)" go install google.golang.org/protobuf/cmd/protoc-gen-go@v1.36.12
.tools/protoc-gen-go-grpc:
	GOBIN="$(TOOLS)" go install google.golang.org/grpc/cmd/protoc-gen-go-grpc@v1.6.2

generate: tools
	cd sdk/proto && "$(TOOLS)/buf" generate

lint: tools
	scripts/lint.sh

clean:
	rm -rf bin dist .tools .ci/node_modules
