import GeoQuery
import GeoQuerySpec

extension Command {
  static var specFuzz: Command {
    let seed = Option<Int>(
      "--seed", "the same seed gives the same queries (default: a new one, which is printed)")
    let count = Option<Int>("--count", "how many queries (default: 1000)")
    let maxFailures = Option<Int>("--max-failures", "stop after this many disagreements (default: 1)")
    let dialect = Option(
      "--dialect", "DIALECT", "only mongo, parse or kinvey", choices: Dialect.allCases.map { ($0.name, [$0]) }
    )
    return Command(
      name: "spec fuzz", summary: "compare generated queries with local evaluation",
      forms: ["[--mongo URI | --postgres URI | --adapter CMD] [--seed N] [--count N]"],
      discussion:
        "Generates data, pipelines, and queries in all three dialects, and compares the local index, a plain scan, "
        + "a standing query, and the server or adapter if one is named. A disagreement is shrunk, and printed as a spec. "
        + "A server gets a throw-away database.",
      sections: [
        Section("What to compare with", SpecOptions.targets + SpecOptions.postgres),
        Section("Queries", [seed, count, dialect, maxFailures]),
      ],
      operands: .nothing, examples: ["--mongo mongodb://localhost --seed 1 --count 5000"]
    ) { arguments, console in
      if let word = arguments.operands.first {
        throw QueryError.usage("spec fuzz takes only options, not \(word.quoted)")
      }
      let seed = try arguments.value(of: seed) ?? Int.random(in: 0..<1_000_000)
      let (count, maxFailures) = (
        try arguments.value(of: count) ?? 1000, try arguments.value(of: maxFailures) ?? 1
      )
      guard count > 0, maxFailures > 0 else {
        throw QueryError.usage("--count and --max-failures must be at least 1")
      }
      let dialects = try arguments.value(of: dialect) ?? Dialect.allCases
      return try SpecOptions.withTarget(arguments, raisesWarnings: false) { target in
        var fuzzer = Fuzzer(seed: UInt64(seed), reference: target)
        let outcome = Result {
          try fuzzer.run(count: count, dialects: dialects, maxDisagreements: maxFailures) {
            console.progress("\($0) of \(count) queries")
          }
        }
        try console.show(fuzzer.spec)
        try outcome.get()
        // As a comment, so that the whole output can be saved as a spec.
        try console.show((fuzzer.disagreementCount == 0 ? "" : "# ") + fuzzer.summary + "\n")
        return fuzzer.disagreementCount == 0 && fuzzer.agreedCount > 0 ? .done : .failed
      }
    }
  }
}
