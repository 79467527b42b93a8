package browser

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/gofrs/flock"

	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/files"
)

const (
	// maxProfiles is how many runs may play on one site at once.
	maxProfiles = 64
	// maxTempPath leaves room for the browser's socket below its temporary folder. It does not start
	// if the socket's path has over 107 bytes.
	maxTempPath = 60
)

// programs lists where a browser may be, the preferred first.
func programs() (names []string) {
	switch runtime.GOOS {
	case "windows":
		for _, exe := range []string{`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, base := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				names = append(names, filepath.Join(os.Getenv(base), exe))
			}
		}
	case "darwin":
		for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
			for _, base := range []string{"/", os.Getenv("HOME")} {
				names = append(names, filepath.Join(base, "Applications", app+".app", "Contents", "MacOS", app))
			}
		}
	}
	return append(names, "google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge", "microsoft-edge-stable")
}

// findProgram returns the path of the named browser, or with no name, of the first that is installed.
func findProgram(named string) (string, error) {
	if named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", &sdk.Error{Key: "program", Message: fmt.Sprintf("%q is no program that can be run", named), Hint: "give its whole path, or leave it out to have a browser found"}
		}
		return path, nil
	}
	for _, name := range programs() {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", &sdk.Error{Message: "neither Chrome, Chromium nor Edge was found", Hint: "install one, or give its path as display.program"}
}

// A launcher starts a browser in a profile that it holds for itself.
type launcher struct {
	settings
	program, profile string
	lock             *flock.Flock
	env              []string // added to the browser's environment
}

var notInName = regexp.MustCompile(`[^a-z0-9.-]+`)

// newLauncher finds the browser and claims a profile. A second run on one site gets a second
// profile, which is kept too.
func newLauncher(s settings) (l *launcher, err error) {
	l = &launcher{settings: s}
	if l.program, err = findProgram(s.Program); err != nil {
		return nil, err
	}
	if runtime.GOOS == "linux" { // where a browser that is killed leaves a folder in TMPDIR
		if dir, err := sdk.TempDir(); err == nil && len(dir) <= maxTempPath {
			l.env = []string{"TMPDIR=" + dir}
		}
	}
	if s.Profile != "" {
		if free, err := l.claim(string(s.Profile)); err != nil {
			return nil, &sdk.Error{Key: "profile", Message: err.Error()}
		} else if !free {
			return nil, &sdk.Error{Key: "profile", Message: l.profile + " is in use by another run", Hint: "give each run a folder of its own"}
		}
		return l, nil
	}
	data, err := files.DataDir()
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(l.program, "/snap/") { // a snap may not write to hidden folders
		data = filepath.Join(os.Getenv("HOME"), "snap", filepath.Base(l.program), "common", "gridpilot")
	}
	first := filepath.Join(data, "browser", strings.Trim(notInName.ReplaceAllString(siteOf(s.URL), "_"), "_"))
	for n, dir := 1, first; n <= maxProfiles; n, dir = n+1, fmt.Sprintf("%s+%d", first, n+1) {
		if free, err := l.claim(dir); free || err != nil {
			return l, err
		}
	}
	return nil, fmt.Errorf("%d runs play on this site already", maxProfiles)
}

func (l *launcher) claim(dir string) (free bool, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return false, err
	}
	l.profile, l.lock = dir, flock.New(filepath.Join(dir, "gridpilot.lock"))
	return l.lock.TryLock()
}

// allocator returns a context whose first use starts the browser. It is driven through a pipe,
// so it opens no port.
func (l *launcher) allocator(ctx context.Context) (context.Context, context.CancelFunc) {
	noDesktop := runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == ""
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(l.program), chromedp.UserDataDir(l.profile), chromedp.WindowSize(l.Width, l.Height), chromedp.Env(l.env...),
		chromedp.Flag("headless", l.Headless || noDesktop), chromedp.Flag("mute-audio", l.Headless || noDesktop),
	}
	flags := []string{
		"--enable-automation", // the page can tell, by navigator.webdriver
		"--no-first-run", "--no-default-browser-check", "--hide-crash-restore-bubble", "--disable-features=Translate",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-breakpad",
		// The game goes on behind other windows.
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
		// Colours are the same on every monitor, and logins the same with a desktop's keyring or without.
		"--force-color-profile=srgb", "--password-store=basic",
	}
	for _, flag := range append(flags, l.Flags...) {
		if name, value, hasValue := strings.Cut(strings.TrimPrefix(flag, "--"), "="); hasValue {
			options = append(options, chromedp.Flag(name, value))
		} else {
			options = append(options, chromedp.Flag(name, true))
		}
	}
	return chromedp.NewExecAllocator(ctx, options...)
}
