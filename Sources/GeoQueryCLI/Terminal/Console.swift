import GeoQuery
import GeoQueryFiles
import GeoQueryOutput
import LibC

/// Where a command prints: results to ``output``, and all else to standard error.
final class Console {
  let output = Output()
  /// Whether results go to a terminal too, where a line of status would get in among them.
  let isOutputTerminal = isatty(STDOUT_FILENO) == 1
  private let errors = Output(descriptor: STDERR_FILENO)
  private let isTerminal = isatty(STDERR_FILENO) == 1 && environment("TERM") != "dumb"
  private let start = ContinuousClock.now
  private var nextProgress = Duration.milliseconds(500)
  private var showsProgress = false
  private var isReaderGone = false

  /// The width of the terminal that results go to, unless they go elsewhere.
  var outputWidth: Int? { Self.width(of: STDOUT_FILENO) }

  private static func width(of descriptor: Int32) -> Int? {
    var size = winsize()
    return ioctl(descriptor, UInt(TIOCGWINSZ), &size) == 0 && size.ws_col > 0 ? Int(size.ws_col) : nil
  }

  func report(_ error: QueryError) {
    write("\(label("error[\(error.code)]", colour: 31)): \(error.namingFlags.explanation)\n")
  }

  func warn(_ warning: QueryWarning) {
    let message = warning.namingFlags.message.escapingControlCharacters
    write("\(label("warning[\(warning.code)]", colour: 33)): \(message)\n")
  }

  /// Prints a remark that is neither a result nor a problem.
  func note(_ text: String) { write(text.escapingControlCharacters + "\n") }

  /// Shows a passing line of status, on a terminal only, once the work has taken half a second.
  func progress(_ text: @autoclosure () -> String) {
    guard isTerminal, case let elapsed = start.duration(to: .now), elapsed >= nextProgress else { return }
    nextProgress = elapsed + .milliseconds(100)
    // A line that wrapped could not be erased.
    write(
      String(text().escapingControlCharacters.prefix(Self.width(of: STDERR_FILENO).map { $0 - 1 } ?? .max)))
    showsProgress = true
  }

  /// Shows the step that begins, however recent the last line of status was.
  func progress(beginning step: String) {
    nextProgress = min(nextProgress, .milliseconds(500))
    progress(step)
  }

  /// Shows how far a file has been read, until its end.
  func progress(reading file: ReadProgress) {
    guard file.bytesRead < file.totalBytes ?? .max else { return clearProgress() }
    let share = file.totalBytes.map { " (\(file.bytesRead * 100 / $0)%)" } ?? ""
    progress("reading \(file.name.suffix(50)): \(file.bytesRead / 1_000_000) MB\(share)")
  }

  /// Erases the line of status, as is needed before results go to the same terminal.
  func clearProgress() { if showsProgress { write("") } }

  /// Prints part of a report at once. If the reader has gone the work goes on, since its status is a verdict.
  func show(_ text: String) throws(OutputError) {
    guard !isReaderGone else { return }
    clearProgress()
    do {
      try output.write(text)
      try output.flush()
    } catch {
      guard error.isClosedPipe else { throw error }
      isReaderGone = true
    }
  }

  /// Writes to standard error as it is. A failure there cannot be reported.
  func write(_ text: String) {
    try? errors.write(showsProgress ? "\r\u{1B}[K" + text : text)
    try? errors.flush()
    showsProgress = false
  }

  private func label(_ text: String, colour: Int) -> String {
    isTerminal && environment("NO_COLOR") == nil ? "\u{1B}[1;\(colour)m\(text)\u{1B}[0m" : text
  }
}

extension Output {
  func write(line: String) throws(OutputError) { try write(line + "\n") }
}

/// The value of an environment variable, unless it is unset or empty.
func environment(_ name: String) -> String? {
  getenv(name).map { String(cString: $0) }.flatMap { $0.isEmpty ? nil : $0 }
}
