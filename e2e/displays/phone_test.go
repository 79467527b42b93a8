//go:build linux

package displays

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/natefinch/atomic"

	"github.com/gridpilot/gridpilot/sdk/desktop"
)

// This file is a stand-in for adb and a phone. The test binary plays the parts of "adb", and of
// the device's "screencap" and "input", when it is started under those names. The phone's screen
// is a part of an X display.

const (
	phoneVariable = "TEST_GRIDPILOT_PHONE"
	// frameDelay is how long screencap takes, half of it before it takes the picture.
	frameDelay = 400 * time.Millisecond
)

// A phone is the stand-in's state, which a test changes by writing it again.
type phone struct {
	// States has what "adb devices" says of each serial number.
	States  map[string]string
	Display string
	Screen  image.Rectangle
}

var standIns = map[string]func(phone, []string) error{"adb": phone.adb, "screencap": phone.screencap, "input": phone.input}

func TestMain(m *testing.M) {
	part := standIns[filepath.Base(os.Args[0])]
	if part == nil {
		os.Exit(m.Run())
	}
	var p phone
	state, err := os.ReadFile(filepath.Join(os.Getenv(phoneVariable), "phone.json"))
	if err = errors.Join(err, json.Unmarshal(state, &p)); err == nil {
		err = errors.Join(os.Setenv("DISPLAY", p.Display), note(filepath.Base(os.Args[0]), os.Args[1:]), part(p, os.Args[1:]))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// installPhone returns a folder with the stand-in's programs, and the variables that put it to use.
func installPhone(t *testing.T) (dir string, env []string) {
	self, err := os.Executable()
	must(t, err)
	dir = t.TempDir()
	for name := range standIns {
		must(t, os.Symlink(self, filepath.Join(dir, name)))
	}
	return dir, []string{phoneVariable + "=" + dir, "ANDROID_SERIAL=", "PATH=" + dir + ":" + os.Getenv("PATH")}
}

func (p phone) save(t *testing.T, dir string) {
	state, err := json.Marshal(p)
	must(t, errors.Join(err, atomic.WriteFile(filepath.Join(dir, "phone.json"), strings.NewReader(string(state)))))
}

// note adds a line to the file "calls", which is the witness of what the stand-in was asked.
func note(program string, args []string) error {
	file, err := os.OpenFile(filepath.Join(os.Getenv(phoneVariable), "calls"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err == nil {
		_, err = fmt.Fprintln(file, program, strings.Join(args, " "))
	}
	return errors.Join(err, file.Close())
}

func (p phone) adb(args []string) error {
	if slices.Equal(args, []string{"devices"}) {
		fmt.Println("List of devices attached")
		for serial, state := range p.States {
			fmt.Printf("%s\t%s\n", serial, state)
		}
		fmt.Println()
		return nil
	}
	if len(args) != 4 || args[0] != "-s" || args[2] != "shell" && args[2] != "exec-out" {
		return fmt.Errorf("adb: unknown command %q", args)
	}
	switch state := p.States[args[1]]; state {
	case "":
		return fmt.Errorf("adb: device '%s' not found", args[1])
	case "unauthorized", "offline":
		return fmt.Errorf("adb: device %s", state)
	}
	shell := exec.Command("sh", "-c", args[3])
	shell.Stdin, shell.Stdout, shell.Stderr = os.Stdin, os.Stdout, os.Stderr
	if args[2] == "shell" {
		return shell.Run()
	}
	shell.Stderr = os.Stdout
	_ = shell.Run() // exec-out has one stream, and no exit status
	return nil
}

func (p phone) screencap([]string) error {
	began := time.Now()
	fmt.Fprintln(os.Stderr, "[Warning] Multiple displays were found, but no display id was specified!")
	screen, err := desktop.Open(context.Background(), desktop.Options{})
	if err != nil {
		return err
	}
	defer screen.Close()
	time.Sleep(time.Until(began.Add(frameDelay / 2)))
	picture, err := screen.Capture(context.Background(), p.Screen)
	if err != nil {
		return err
	}
	time.Sleep(time.Until(began.Add(frameDelay)))
	const rgba8888, srgb = 1, 1
	header := []uint32{uint32(p.Screen.Dx()), uint32(p.Screen.Dy()), rgba8888, srgb}
	return errors.Join(binary.Write(os.Stdout, binary.LittleEndian, header), binary.Write(os.Stdout, binary.LittleEndian, picture.Pix))
}

// input carries out "tap X Y" and "swipe X Y X Y MILLISECONDS", and takes text and keys in silence.
func (p phone) input(args []string) error {
	if args[0] == "text" || args[0] == "keyevent" {
		return nil
	}
	var n []int
	for _, arg := range args[1:] {
		number, err := strconv.Atoi(arg)
		if err != nil {
			return fmt.Errorf("java.lang.IllegalArgumentException: %w", err)
		}
		n = append(n, number)
	}
	if args[0] == "tap" && len(n) == 2 {
		n = append(n, n[0], n[1], 0)
	} else if args[0] != "swipe" || len(n) != 5 {
		return fmt.Errorf("%s: %s", "Unknown command", args[0])
	}
	ctx := context.Background()
	screen, err := desktop.Open(ctx, desktop.Options{})
	if err != nil {
		return err
	}
	defer screen.Close()
	const steps = 8
	from, to := image.Pt(n[0], n[1]).Add(p.Screen.Min), image.Pt(n[2], n[3]).Add(p.Screen.Min)
	err = errors.Join(screen.MoveTo(ctx, from), screen.Button(ctx, true))
	for i := range steps {
		time.Sleep(time.Duration(n[4]) * time.Millisecond / steps)
		err = errors.Join(err, screen.MoveTo(ctx, from.Add(to.Sub(from).Mul(i+1).Div(steps))))
	}
	return errors.Join(err, screen.Button(ctx, false))
}
