import GeoQuery
import GeoQueryOutput

extension Command {
  static var completions: Command {
    Command(
      name: "completions", summary: "print the completion script for bash or zsh", forms: ["bash|zsh"],
      discussion:
        "Source the script from your shell's start-up file, or save it where the shell looks for it.",
      sections: [], operands: .words(["bash", "zsh"]),
      examples: [
        "bash > ~/.local/share/bash-completion/completions/geoquery", "zsh > \"$fpath[1]/_geoquery\"",
      ]
    ) { arguments, console in
      switch arguments.operands {
      case ["bash"]: try console.output.write(BashCompletion.script(for: all))
      case ["zsh"]: try console.output.write(ZshCompletion.script(for: all))
      default: throw QueryError.usage("completions needs the name of a shell", hint: "write bash or zsh")
      }
      return .done
    }
  }
}
