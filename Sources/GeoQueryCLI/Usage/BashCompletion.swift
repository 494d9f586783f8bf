import GeoQuery

/// The completion script for bash, made from the command table.
enum BashCompletion {
  static func script(for commands: [Command]) -> String {
    let groups = commands.filter { $0.words.count > 1 }.map { $0.words[0] }.withoutRepeats
    let subcommands = groups.map { group in
      let names = commands.filter { $0.words[0] == group }.map { $0.words[1] }
      return "    '\(group) '*) ((COMP_CWORD == 2)) && \(offer(.words(names))) ;;"
    }
    let first = commands.map { $0.words[0] }.withoutRepeats + ["help", "--help", "--version"]
    return """
      _geoquery_offer() { local IFS=$' \\t\\n'; COMPREPLY=($(compgen -W "$1" -- "$current")); }

      _geoquery_files() {
        local IFS=$'\\n'
        compopt -o filenames 2>/dev/null
        COMPREPLY=($(compgen -f -- "$current"))
      }

      _geoquery() {
        local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]}
        COMPREPLY=()
        # bash makes three words of --flag=value.
        [[ $current == = ]] && current=
        [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD-2]}
        if ((COMP_CWORD == 1)) || [[ $previous == help ]]; then
          \(offer(.words(first)))
          return
        fi
        case "${COMP_WORDS[*]:1:COMP_CWORD-1} " in
      \((commands.map(branch) + subcommands).joined(separator: "\n"))
        esac
      }

      complete -F _geoquery geoquery

      """
  }

  private static func branch(for command: Command) -> String {
    let values = command.flags.filter { $0.placeholder != nil }.map {
      "        \($0.name)) \(offer($0.completion)) ;;\n"
    }
    return """
          '\(command.name) '*)
            case $previous in
      \(values.joined())        *)
                if [[ $current == -* ]]; then
                  \(offer(.words(command.flags.map(\.name) + ["--help"])))
                else
                  \(offer(command.operands))
                fi ;;
            esac ;;
      """
  }

  private static func offer(_ completion: Flag.Completion) -> String {
    switch completion {
    case .nothing: ":"
    case .files: "_geoquery_files"
    case .words(let words): "_geoquery_offer '\(words.joined(separator: " "))'"
    }
  }
}
