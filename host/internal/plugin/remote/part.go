package remote

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/gridpilot/gridpilot/internal/settings"
	"github.com/gridpilot/gridpilot/internal/wire"
	"github.com/gridpilot/gridpilot/internal/wire/pb"
	"github.com/gridpilot/gridpilot/sdk"
)

// A Role is what a part does.
type Role string

// The three roles.
const (
	Game    Role = "game"
	Solver  Role = "solver"
	Display Role = "display"
)

// A Part describes a game, a solver or a display. Its names are in lower case.
type Part struct {
	Role        Role
	Name, About string
	Schema      settings.Schema
	// Binary offers it. Its Path is empty for a part that is built into the host.
	Binary Binary

	// Game and Time, the default budget, are a solver's.
	Game string
	Time time.Duration

	// The rest is a game's, as in [sdk.Game].
	Solver, Standby, Demo string
	DemoFiles             map[string][]byte
	Looks                 sdk.Looks

	index uint32
}

func describe(binary Binary, reply *pb.Parts) ([]Part, error) {
	roles := map[pb.Role]Role{pb.Role_ROLE_GAME: Game, pb.Role_ROLE_SOLVER: Solver, pb.Role_ROLE_DISPLAY: Display}
	var parts []Part
	for i, m := range reply.GetParts() {
		looks := m.GetLooks()
		part := Part{
			Role: roles[m.GetRole()], Name: strings.ToLower(m.GetName()), About: m.GetAbout(), Binary: binary, index: uint32(i),
			Game: strings.ToLower(m.GetGame()), Time: time.Duration(m.GetDefaultNanoseconds()),
			Solver: strings.ToLower(m.GetSolver()), Standby: strings.ToLower(m.GetStandby()), Demo: m.GetDemo(), DemoFiles: m.GetDemoFiles(),
			Looks: sdk.Looks{
				MinSide: int(looks.GetMinSide()), MaxSide: int(looks.GetMaxSide()),
				MinKinds: int(looks.GetMinKinds()), MaxKinds: int(looks.GetMaxKinds()), Empty: looks.GetEmpty(), Faces: looks.GetFaces(),
			},
		}
		if err := json.Unmarshal(m.GetSchema(), &part.Schema); err != nil {
			return nil, fmt.Errorf("the schema of %s: %w", part.Name, err)
		}
		if len(looks.GetPolicy()) > 0 {
			if err := json.Unmarshal(looks.GetPolicy(), &part.Looks.Policy); err != nil {
				return nil, fmt.Errorf("the policy of %s: %w", part.Name, err)
			}
		}
		if part.Role != "" { // a later SDK may have more roles
			parts = append(parts, part)
		}
	}
	return parts, nil
}

// Opened is a part's answer to its settings.
type Opened struct {
	// Settings is a JSON object, defaults included.
	Settings json.RawMessage
	// Steerable says that a display is an [sdk.Steerable].
	Steerable bool
	// The rest is a game's [sdk.Plan].
	Screen, Restart bool
	Solvers         []settings.Choice
}

// Open hands one of the process's parts its settings, in place of any that was open and not
// started. dir is what paths are relative to.
func (p *Process) Open(ctx context.Context, part Part, yaml, dir string) (Opened, error) {
	p.mu.Lock()
	p.what = fmt.Sprintf("%s %s", part.Role, part.Name)
	p.mu.Unlock()
	reply, err := brief(ctx, p, p.life.Open, &pb.OpenRequest{Index: part.index, Yaml: []byte(yaml), Dir: dir})
	return Opened{
		Settings: reply.GetSettings(), Steerable: reply.GetSteerable(),
		Screen: reply.GetScreen(), Restart: reply.GetRestart(), Solvers: wire.Map(reply.GetSolvers(), wire.ToChoice),
	}, err
}

// Probe calls [sdk.Display.Probe] of one of the process's parts, or returns [errors.ErrUnsupported].
func (p *Process) Probe(ctx context.Context, part Part) (string, error) {
	reply, err := brief(ctx, p, p.life.Probe, &pb.ProbeRequest{Index: part.index})
	return reply.GetFound(), err
}

// Start readies the open part for use. It may take up to a minute, as to load a model.
func (p *Process) Start(ctx context.Context, seed uint64) error {
	_, err := within(ctx, p, time.Minute, p.life.Start, &pb.StartRequest{Seed: seed})
	return err
}
