import LibC

// A closed pipe then comes back from `write` as an error, so clean-up still runs.
signal(SIGPIPE, SIG_IGN)
exit(Program.run(Array(CommandLine.arguments.dropFirst())).rawValue)
