import GeoQuery

/// The completion script for zsh, made from the command table. It works sourced, or as a file on `fpath`.
enum ZshCompletion {
  static func script(for commands: [Command]) -> String {
    let names = commands.map { $0.words[0] }.withoutRepeats
    let members = names.map { name in commands.filter { $0.words[0] == name } }
    let first = zip(names, members).map { name, group in
      (name, group.count == 1 ? group[0].summary : group.map { $0.words[1] }.joined(separator: ", "))
    }
    let subcommands = zip(names, members).filter { $1.count > 1 }.map { name, group in
      "    '\(name) '*) ((CURRENT == 3)) && \(describe(group.map { ($0.words[1], $0.summary) })) ;;"
    }
    return """
      #compdef geoquery

      _geoquery() {
        local -a choices
        if ((CURRENT == 2)) || [[ $words[CURRENT-1] == help ]]; then
          \(describe(first + [("help", "show help for a command")]))
          return
        fi
        case "${words[2,CURRENT-1]} " in
      \((commands.map(branch) + subcommands).joined(separator: "\n"))
        esac
      }

      if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
        _geoquery "$@"
      else
        compdef _geoquery geoquery
      fi

      """
  }

  private static func describe(_ choices: [(name: String, summary: String)]) -> String {
    let items = choices.map { shellQuoted("\($0.name):\($0.summary)") }
    return "choices=(\(items.joined(separator: " "))) && _describe command choices"
  }

  private static func branch(for command: Command) -> String {
    let flags = command.flags.map { flag in
      let value = flag.placeholder.map { ":\(escaped($0)):\(action(flag.completion))" }
      return (flag.isRepeatable ? "*" : "") + flag.name + (value == nil ? "" : "=")
        + "[\(escaped(flag.help))]" + (value ?? "")
    }
    let specs = flags + ["--help[show help]", "*:argument:\(action(command.operands))"]
    return """
          '\(command.name) '*)
            shift \(command.words.count) words
            ((CURRENT -= \(command.words.count)))
            _arguments -S \\
              \(specs.map(shellQuoted).joined(separator: " \\\n        ")) ;;
      """
  }

  private static func action(_ completion: Flag.Completion) -> String {
    switch completion {
    case .nothing: " "
    case .files: "_files"
    case .words(let words): "(\(words.joined(separator: " ")))"
    }
  }

  /// Text for `_arguments`, to which brackets and colons are marks.
  private static func escaped(_ text: String) -> String {
    text.map { "[]:\\".contains($0) ? "\\\($0)" : String($0) }.joined()
  }

  private static func shellQuoted(_ text: String) -> String {
    "'" + text.map { $0 == "'" ? "'\\''" : String($0) }.joined() + "'"
  }
}
