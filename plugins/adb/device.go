package adb

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gridpilot/gridpilot/sdk"
)

// serverTime is how long the first command may take, which may start adb's server.
const serverTime = 30 * time.Second

// A device is one phone or emulator. A run stays with it, whatever else is plugged in.
type device struct{ program, serial string }

// A listing is one line of "adb devices".
type listing struct{ serial, state string }

func parseDevices(text string) (all []listing) {
	for line := range strings.Lines(text) {
		if serial, state, ok := strings.Cut(strings.TrimSpace(line), "\t"); ok {
			all = append(all, listing{serial, state})
		}
	}
	return all
}

// choose returns the device with that serial number, or with none given, the only one. It fails
// unless that is ready.
func choose(all []listing, serial string) (string, *sdk.Error) {
	var serials []string
	for _, l := range all {
		serials = append(serials, l.serial)
	}
	switch {
	case serial == "" && len(all) == 0:
		return "", &sdk.Error{Message: "no Android device is connected", Hint: "plug one in, with USB debugging on in its developer options, or start an emulator"}
	case serial == "" && len(all) > 1:
		return "", &sdk.Error{Key: "device", Message: "is needed, since several are connected", Hint: "choose from " + strings.Join(serials, ", ")}
	case serial == "":
		serial = serials[0]
	}
	i := slices.Index(serials, serial)
	fault := func(what, hint string) (string, *sdk.Error) {
		return "", &sdk.Error{Message: fmt.Sprintf("the device %s %s", serial, what), Hint: hint}
	}
	switch {
	case i < 0 && len(all) > 0:
		return fault("is not connected", "check its cable, or choose from "+strings.Join(serials, ", "))
	case i < 0:
		return fault("is not connected", "check its cable")
	case all[i].state == "device":
		return serial, nil
	case all[i].state == "unauthorized" || all[i].state == "authorizing":
		return fault("has not authorised this computer", `unlock it, and answer "Allow USB debugging?"`)
	case all[i].state == "offline" || all[i].state == "connecting":
		return fault("is offline", `wait for it to start, plug it in again, or run "adb reconnect offline"`)
	case strings.HasPrefix(all[i].state, "no permissions"):
		return fault("may not be used by this user", "install the udev rules for Android, and join the group plugdev")
	}
	return fault("is in the state "+all[i].state, "start Android on it")
}

func findDevice(ctx context.Context, with settings) (d device, err error) {
	if d.program, err = findProgram(with.Program); err != nil {
		return d, err
	}
	out, err := run(ctx, serverTime, "", d.program, "devices")
	if err != nil {
		return d, err
	}
	serial, fault := choose(parseDevices(string(out)), cmp.Or(strings.TrimSpace(with.Device), os.Getenv("ANDROID_SERIAL")))
	if fault != nil {
		return d, fault
	}
	d.serial = serial
	return d, nil
}

// command runs a line of shell on the device, through adb's "shell" or "exec-out". A failure is
// an [sdk.ErrAway].
func (d device) command(ctx context.Context, via, line, input string) ([]byte, error) {
	out, err := run(ctx, commandTime, input, d.program, "-s", d.serial, via, line)
	if err != nil {
		return nil, d.away(ctx, err)
	}
	return out, nil
}

// away returns an [sdk.ErrAway] with the state of the device if that is at fault, and else with cause.
func (d device) away(ctx context.Context, cause error) error {
	if out, err := run(ctx, commandTime, "", d.program, "devices"); err == nil {
		if _, fault := choose(parseDevices(string(out)), d.serial); fault != nil {
			cause = fault
		}
	}
	return fmt.Errorf("%w: %w", sdk.ErrAway, cause)
}

// input runs "input" once for each list of arguments. Older devices give no exit status, so it
// goes by the output, of which there is none on success.
func (d device) input(ctx context.Context, calls ...string) error {
	line, script := "(input "+strings.Join(calls, " && input ")+") 2>&1; true", ""
	if strings.HasPrefix(calls[0], "text ") { // it may be a password, and every user can list arguments
		line, script = "sh", line+"; exit\n"
	}
	out, err := d.command(ctx, "shell", line, script)
	switch said := strings.Join(strings.Fields(string(out)), " "); {
	case strings.Contains(said, "INJECT_EVENTS"):
		return &sdk.Error{Message: "the device does not let adb touch its screen", Hint: `turn on "USB debugging (Security settings)" in its developer options`}
	case strings.Contains(said, "Unknown command"):
		return &sdk.Error{Message: fmt.Sprintf("the device's Android is too old for \"input %s\"", strings.Fields(calls[0])[0])}
	case strings.Contains(said, "Exception") || strings.Contains(said, "Error"):
		return d.away(ctx, fmt.Errorf("%.300s", said))
	}
	return err
}
