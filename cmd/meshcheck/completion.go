package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/scenarios/hosts"
)

// addCompletions offers the values of a command, and of all below it, that the config alone gives.
func addCompletions(cmd *cobra.Command) {
	for flag, complete := range map[string]cobra.CompletionFunc{
		"format":      completeFormats,
		"audience":    cobra.FixedCompletions([]string{"public", "private"}, cobra.ShellCompDirectiveNoFileComp),
		"fail-on":     cobra.FixedCompletions([]string{"broken", "missing"}, cobra.ShellCompDirectiveNoFileComp),
		"ref":         completeRefs,
		"since":       completeRefs,
		"integration": completeIntegrations,
	} {
		if cmd.Flags().Lookup(flag) != nil || cmd.PersistentFlags().Lookup(flag) != nil {
			_ = cmd.RegisterFlagCompletionFunc(flag, complete) // it fails only for an unknown flag
		}
	}
	if strings.Contains(cmd.Use, "REPO") {
		cmd.ValidArgsFunction = completeRepos
	}
	for _, child := range cmd.Commands() {
		addCompletions(child)
	}
}

func completeFormats(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	switch cmd.Name() {
	case "conform":
		return conformFormats, cobra.ShellCompDirectiveNoFileComp
	case "propose":
		return []string{"text", "json", "markdown", "html"}, cobra.ShellCompDirectiveNoFileComp
	case "fake", "apply", "doctor", "surface":
		return []string{"text", "json"}, cobra.ShellCompDirectiveNoFileComp
	case "gate", "init":
		return []string{"text"}, cobra.ShellCompDirectiveNoFileComp
	}
	return reportFormats, cobra.ShellCompDirectiveNoFileComp
}

// configToComplete is empty if there is none, or it is broken: a prompt is no place for an error.
func configToComplete(cmd *cobra.Command) *config.Config {
	cfg, err := config.Load(".", cmd.Flag("config").Value.String())
	if err != nil {
		return &config.Config{}
	}
	return cfg
}

func completeRepos(cmd *cobra.Command, given []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	for _, repo := range configToComplete(cmd).Repos {
		if !slices.Contains(given, repo.Name) && (len(given) == 0 || strings.Contains(cmd.Use, "REPO...")) {
			names = append(names, oneLine(repo.Name))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func completeRefs(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	names, directive := completeRepos(cmd, nil, typed)
	for i := range names {
		names[i] += "="
	}
	return names, directive | cobra.ShellCompDirectiveNoSpace
}

func completeIntegrations(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	names := []string{platformShare}
	for _, host := range hosts.All() {
		names = append(names, host.Name)
	}
	for _, in := range configToComplete(cmd).Integrations {
		names = append(names, oneLine(in.Name))
	}
	slices.Sort(names)
	return slices.Compact(names), cobra.ShellCompDirectiveNoFileComp
}
