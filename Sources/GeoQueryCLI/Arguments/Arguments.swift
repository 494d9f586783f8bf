import GeoQuery

/// The words after a command's name, sorted into flags and operands.
struct Arguments {
  /// The words that are no flags, in order.
  private(set) var operands: [String] = []
  private var given: [(name: String, text: String)] = []

  /// Reads `--flag value` and `--flag=value`, in any order among the operands. After `--` all are operands.
  init(_ words: ArraySlice<String>, for command: Command) throws(QueryError) {
    let flags = Dictionary(uniqueKeysWithValues: command.flags.map { ($0.name, $0) })
    var words = words
    while let word = words.popFirst() {
      if word == "--" {
        operands += words
        return
      }
      guard Self.looksLikeFlag(word) else {
        operands.append(word)
        continue
      }
      var (name, text) = word.cut(at: "=")
      guard let flag = flags[name] else { throw Self.unknown(name, in: command) }
      if flag.placeholder == nil {
        guard text == nil else { throw .usage("\(name) takes no value") }
      } else if text == nil {
        guard let next = words.popFirst(), flags[next] == nil else {
          throw .usage("\(name) needs a value", hint: "write \(flag.synopsis)")
        }
        text = next
      }
      guard flag.isRepeatable || flag.placeholder == nil || !given.contains(where: { $0.name == name }) else {
        throw .usage("\(name) is given twice")
      }
      given.append((name, text ?? ""))
    }
  }

  /// Whether the flag was given.
  func has(_ option: some FlagProviding) -> Bool { given.contains { $0.name == option.flag.name } }

  /// The option's value, if it was given.
  func value<Parsed>(of option: Option<Parsed>) throws -> Parsed? { try values(of: option).first }

  /// What follows the flag on the command line, if it was given.
  func text(of flag: Flag) -> String? { given.first { $0.name == flag.name }?.text }

  /// The values of any of these options, in the order of the command line.
  func values<Parsed>(of options: Option<Parsed>...) throws -> [Parsed] {
    try given.compactMap { name, text in try options.first { $0.flag.name == name }?.value(of: text) }
  }

  /// Fails if more than one of these was given.
  func requireAtMostOne(of options: any FlagProviding...) throws(QueryError) {
    let names = options.filter { has($0) }.map(\.flag.name)
    guard names.count <= 1 else { throw .usage("\(names[0]) and \(names[1]) cannot be used together") }
  }

  /// Fails if any of these was given, since it would have no effect. `reason` follows the flag's name.
  func refuse(_ options: any FlagProviding..., because reason: String) throws(QueryError) {
    if let option = options.first(where: { has($0) }) { throw .usage("\(option.flag.name) \(reason)") }
  }

  /// `-` is standard input and `-33.9,151.2` is a place, so one dash makes a flag only before a letter.
  static func looksLikeFlag(_ word: String) -> Bool {
    word.hasPrefix("--") || (word.hasPrefix("-") && word.dropFirst().first?.isLetter == true)
  }

  private static func unknown(_ name: String, in command: Command) -> QueryError {
    let names = command.flags.map(\.name) + ["--help"]
    let stem = "--" + name.drop { $0 == "-" }
    let owners = Command.all.filter { $0.flags.contains { $0.name == name } }.map(\.name)
    let hint =
      if !owners.isEmpty {
        "it belongs to \(owners.joined(separator: ", "))"
      } else if let nearest = stem.closestMatch(in: names) ?? names.first(where: { $0.hasPrefix(stem) }) {
        "did you mean \(nearest.quoted)?"
      } else {
        "see 'geoquery \(command.name) --help'"
      }
    return .usage("\(command.name) has no option \(name.quoted)", hint: hint)
  }
}

extension String {
  /// The text before the first `mark`, and the text after it if there is one.
  func cut(at mark: Unicode.Scalar) -> (head: String, tail: String?) {
    guard let index = unicodeScalars.firstIndex(of: mark) else { return (self, nil) }
    return (String(unicodeScalars[..<index]), String(unicodeScalars[index...].dropFirst()))
  }
}
