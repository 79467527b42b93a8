package cli

import (
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridpilot/gridpilot/configs"
	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk/files"
)

func shippedNames() []string {
	names, _ := fs.Glob(configs.Files, "*.yaml") // the pattern is well formed
	for i := range names {
		names[i] = strings.TrimSuffix(names[i], ".yaml")
	}
	slices.Sort(names)
	return names
}

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "init [NAME [FILE]]",
		Short:     "Write one of the shipped configs, or list them",
		Long:      "Writes the shipped config NAME to FILE, by default NAME.yaml, with any --set values in it.\nIt never overwrites a file.",
		Args:      cobra.MaximumNArgs(2),
		ValidArgs: shippedNames(),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return a.listShipped()
			}
			name := strings.TrimSuffix(strings.ToLower(args[0]), ".yaml")
			return a.writeShipped(name, append(args, name+".yaml")[1])
		},
	}
}

func (a *app) listShipped() error {
	names := shippedNames()
	width := len(slices.MaxFunc(names, func(a, b string) int { return len(a) - len(b) }))
	for _, name := range names {
		text, err := configs.Files.ReadFile(name + ".yaml")
		if err != nil {
			return err
		}
		first, _, _ := strings.Cut(strings.TrimPrefix(string(text), "# "), "\n")
		about, _, _ := strings.Cut(first, ". ")
		if !a.json {
			a.console.Printf("%-*s  %s", width, name, strings.TrimSuffix(about, "."))
		} else if err := a.console.Object(map[string]string{"name": name, "about": about}); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) writeShipped(name, path string) error {
	text, err := configs.Files.ReadFile(name + ".yaml")
	if err != nil {
		return usageError{problem.New(problem.Suggest(name, shippedNames()), "no shipped config is called %q", name)}
	}
	if text, err = config.Bake(path, text, a.sets); err != nil {
		return err
	}
	if _, err := os.Lstat(path); err == nil {
		return problem.New("name another file: gridpilot init "+name+" FILE", "%s exists already", path)
	}
	if err := files.Write(path, text); err != nil {
		return err
	}
	if a.json {
		return a.console.Object(map[string]string{"name": name, "file": path})
	}
	a.console.Printf("Wrote %s. Next: gridpilot run %[1]s", path)
	return nil
}
