/// One row of the table from which parsing, `--help` and the shell completions all come.
struct Command: Sendable {
  /// Flags that help lists under one heading.
  struct Section: Sendable {
    let title: String
    let flags: [Flag]

    init(_ title: String, _ options: [any FlagProviding]) {
      self.title = title
      flags = options.map(\.flag)
    }
  }

  /// One word, or two, as in `spec run`.
  let name: String
  let summary: String
  /// What follows the name, in each way of calling it.
  let forms: [String]
  /// A paragraph for the command's own help.
  let discussion: String
  let sections: [Section]
  /// What a shell offers for the words that are no flags.
  var operands = Flag.Completion.files
  /// What follows the name, in each example.
  let examples: [String]
  /// How it ends when the reader closes the pipe, as `head` does.
  var statusIfCutShort = ExitStatus.done
  let run: @Sendable (Arguments, Console) throws -> ExitStatus

  var words: [String] { name.split(separator: " ").map(String.init) }

  var flags: [Flag] { sections.flatMap(\.flags) }
}

extension Command {
  /// Every command, in the order of the help.
  static var all: [Command] {
    [
      .translate, .find, .explain, .check, .specImport, .specRecord, .specRun, .specFuzz, .serve, .batch,
      .locate,
      .completions,
    ]
  }
}
