import GeoQuery
import GeoQueryFiles
import GeoQueryOutput

/// From the words of a command line to an exit status.
enum Program {
  static let version = "2.0.0"

  /// Runs the command that `words` name. Every failure is reported here.
  static func run(_ words: [String]) -> ExitStatus {
    let console = Console()
    defer { console.clearProgress() }
    do {
      let status = try perform(try Invocation(words), console)
      // Sends what is still held.
      try console.show("")
      return status
    } catch {
      let error = QueryError(anyError: error)
      // What was found before the failure still goes out; the status says that it is not everything.
      try? console.output.flush()
      console.report(error)
      return ExitStatus(error)
    }
  }

  private static func perform(_ request: Invocation, _ console: Console) throws -> ExitStatus {
    switch request {
    case .version: try console.show("geoquery \(version)\n")
    case .overview(let commands): try console.show(Help.overview(of: commands))
    case .help(let command): try console.show(Help.page(for: command))
    case .incomplete(let commands):
      console.write(Help.overview(of: commands))
      return .badInput
    case .run(let command, let arguments):
      do {
        return try command.run(arguments, console)
      } catch let error as OutputError where error.isClosedPipe {
        return command.statusIfCutShort
      }
    }
    return .done
  }
}
