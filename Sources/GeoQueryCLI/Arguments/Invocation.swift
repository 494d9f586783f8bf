import GeoQuery

/// What a command line asks for.
enum Invocation {
  case version
  /// Help on several commands: all, or those under one word, as for `spec --help`.
  case overview([Command])
  case help(Command)
  /// The line stops before it names one of these commands.
  case incomplete([Command])
  case run(Command, Arguments)

  init(_ line: [String]) throws(QueryError) {
    let ownWords = line.prefix { $0 != "--" }
    let wantsHelp = line.first == "help" || ownWords.contains("--help") || Self.hasShortHelp(ownWords)
    if !wantsHelp, line.first == "version" || line.first == "-V" || ownWords.contains("--version") {
      self = .version
      return
    }
    if !wantsHelp { try ServerOptions.refuseStrayURI(in: line) }
    var rest = line.dropFirst(line.first == "help" ? 1 : 0).drop { $0 == "--help" || $0 == "-h" }
    var (candidates, depth) = (Command.all, 0)
    while let word = rest.popFirst(), !(wantsHelp && Arguments.looksLikeFlag(word)) {
      let matching = candidates.filter { $0.words[depth] == word }
      guard let command = matching.first else { throw Self.unknown(word, among: candidates, at: depth) }
      (candidates, depth) = (matching, depth + 1)
      if command.words.count == depth {
        self = wantsHelp ? .help(command) : .run(command, try Arguments(rest, for: command))
        return
      }
    }
    self = wantsHelp ? .overview(candidates) : .incomplete(candidates)
  }

  /// In `--sort -h`, it is a value.
  private static func hasShortHelp(_ words: ArraySlice<String>) -> Bool {
    zip([""] + words, words).contains { previous, word in
      word == "-h" && !Command.all.flatMap(\.flags).contains { $0.name == previous && $0.placeholder != nil }
    }
  }

  private static func unknown(_ word: String, among commands: [Command], at depth: Int) -> QueryError {
    let parents = commands[0].words.prefix(depth)
    let seeHelp = "see '\((["geoquery"] + parents).joined(separator: " ")) --help'"
    guard !Arguments.looksLikeFlag(word) else {
      return .usage(
        "expected a command before \(word.cut(at: "=").head.quoted)",
        hint: word.didYouMean(among: ["--help", "--version"]) ?? seeHelp)
    }
    let names = commands.map { $0.words[depth] } + (depth == 0 ? ["help"] : [])
    let nearest =
      commands.first { $0.words.last == word }?.name
      ?? word.closestMatch(in: names) ?? names.first { word.count > 1 && $0.hasPrefix(word) }
    return .usage(
      "unknown command \((parents + [word]).joined(separator: " ").quoted)",
      hint: nearest.map { "did you mean \($0.quoted)?" } ?? seeHelp)
  }
}
