package cli

import (
	"encoding/json"
	"time"

	"github.com/spf13/cobra"

	"github.com/gridpilot/gridpilot/host/internal/record"
	"github.com/gridpilot/gridpilot/host/internal/session"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/internal/settings"
)

const (
	// anyFolder is the value of a bare --record.
	anyFolder = "auto"
	// The default and the bounds of --record-limit, in megabytes.
	usualLimit, leastLimit, mostLimit = 200, 1, 1_000_000
)

// recordFlags say whether and where a run is recorded.
type recordFlags struct {
	dir       string
	megabytes int64
}

func (f *recordFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.dir, "record", "", "keep frames, readings and moves for \"gridpilot replay\": in the data folder, or with --record=`DIR` there")
	cmd.Flags().Lookup("record").NoOptDefVal = anyFolder
	cmd.Flags().Int64Var(&f.megabytes, "record-limit", usualLimit, "the most `MB` that the recording may take, and the report; their oldest parts are dropped")
}

// explain words a stray argument that was probably meant for --record.
func (f *recordFlags) explain(err error) error {
	if err == nil || f.dir != anyFolder {
		return err
	}
	return usageError{problem.New("to record into a folder, write --record=DIR, with the equals sign", "%v", err)}
}

// A recorder keeps a whole run, or its last frames if it fails.
type recorder interface {
	session.Watcher
	// Close returns the folder of what was kept, if anything was. The summary is nil if the run never began.
	Close(*session.Summary) (dir string, err error)
}

// startRecorder returns the recorder that the flags ask for, and its folder if it has one yet.
func (a *app) startRecorder(f recordFlags, header record.Header) (_ recorder, dir string, err error) {
	header.Began = time.Now().Truncate(time.Second)
	switch {
	case f.megabytes < leastLimit || f.megabytes > mostLimit:
		return nil, "", usageError{problem.New("", "--record-limit is from %d to %d MB, not %d", leastLimit, mostLimit, f.megabytes)}
	case f.dir == "":
		return record.NewTail(header), "", nil
	case f.dir != anyFolder:
		dir, err = settings.Resolve("", f.dir) // a shell leaves "~" as it is after an equals sign
	}
	var whole *record.Recorder
	if err == nil {
		whole, err = record.Start(dir, header, f.megabytes*1e6, a.log)
	}
	if err != nil {
		return nil, "", usageError{problem.Under("--record", err)}
	}
	return whole, whole.Dir(), nil
}

// closeRecorder says where the recording is, in the summary too.
func (a *app) closeRecorder(r recorder, summary *session.Summary) {
	dir, err := r.Close(summary)
	switch {
	case err != nil:
		a.log.Warn("the last frames cannot be kept: " + err.Error())
	case dir != "" && summary != nil:
		if summary.Details == nil {
			summary.Details = map[string]json.RawMessage{}
		}
		summary.Details["recording"], _ = json.Marshal(dir) // it is a string
		if summary.Err != nil {
			a.console.Errorf("The last frames are in %s, for \"gridpilot replay\" or a bug report.\n", dir)
		}
	}
}
