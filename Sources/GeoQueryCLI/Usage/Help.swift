/// The text of `--help`, made from the command table.
enum Help {
  private static let width = 100

  /// The list of `commands`.
  static func overview(of commands: [Command]) -> String {
    """
    Translate geo queries between Kinvey, Parse and MongoDB, or answer them locally.

    Usage: geoquery COMMAND [OPTIONS]

    Commands:
    \(columns(commands.map { ($0.name, $0.summary) }))

    Options:
    \(columns([("-h, --help", "show help, also for each command"), ("--version", "show the version")]))

    Example:
      geoquery \(commands[0].name) \(commands[0].examples[0])

    Exit status: 0 done, also with no matches; 1 a spec or check failed, or locate found nothing;
    2 bad query, data or usage; 3 a server failed, or the output could not be written.

    """
  }

  /// Everything about one command.
  static func page(for command: Command) -> String {
    let call = "geoquery \(command.name) "
    let indent = command.flags.map(\.synopsis.count).max()
    var paragraphs = [
      command.summary.prefix(1).uppercased() + command.summary.dropFirst() + ".",
      "Usage: " + command.forms.map { call + $0 }.joined(separator: "\n       "),
      wrapped(command.discussion, indent: 0),
    ]
    for section in command.sections {
      let rows = section.flags.map { ($0.synopsis, $0.help) }
      paragraphs.append("\(section.title):\n\(columns(rows, firstWidth: indent))")
    }
    paragraphs.append("Examples:\n" + command.examples.map { "  " + call + $0 }.joined(separator: "\n"))
    return paragraphs.joined(separator: "\n\n") + "\n"
  }

  private static func columns(_ rows: [(String, String)], firstWidth: Int? = nil) -> String {
    let firstWidth = firstWidth ?? rows.map(\.0.count).max() ?? 0
    return rows.map { term, text in
      let gap = String(repeating: " ", count: firstWidth - term.count + 2)
      return "  " + term + gap + wrapped(text, indent: firstWidth + 4)
    }.joined(separator: "\n")
  }

  /// Breaks `text`, which starts at column `indent`, into lines that fit the width.
  private static func wrapped(_ text: String, indent: Int) -> String {
    var lines: [String] = []
    for word in text.split(whereSeparator: \.isWhitespace) {
      if let last = lines.last, indent + last.count + word.count < width {
        lines[lines.count - 1] += " " + word
      } else {
        lines.append(String(word))
      }
    }
    return lines.joined(separator: "\n" + String(repeating: " ", count: indent))
  }
}
