import Foundation
import GeoQuery

extension SpecReport {
  /// The results as JUnit XML: a suite for each file. A case that is undecided, or failed as expected, counts as skipped.
  package var junit: String {
    var lines = [#"<?xml version="1.0" encoding="UTF-8"?>"#, "<testsuites \(Self.totals(of: entries))>"]
    for (spec, entries) in files {
      lines.append(
        #"  <testsuite name="\#(spec.name.xml)" file="\#(spec.path.xml)" \#(Self.totals(of: entries))>"#)
      lines += entries.map { Self.element(for: $0, in: spec) }
      lines.append("  </testsuite>")
    }
    return (lines + ["</testsuites>\n"]).joined(separator: "\n")
  }

  /// Fails if writing a report to `path` would destroy something else, as when a shell's pattern put a spec there.
  package static func requireReportOrNothing(at path: String) throws(QueryError) {
    guard
      (try? URL(filePath: path).resolvingSymlinksInPath().resourceValues(forKeys: [.isRegularFileKey]))?
        .isRegularFile == true,
      case let head = try? FileHandle(forReadingFrom: URL(filePath: path)).read(upToCount: 1024) ?? Data()
    else { return }
    let text = head.map { String(decoding: $0, as: UTF8.self).drop { $0.isWhitespace || $0 == "\u{FEFF}" } }
    guard text.map({ $0.isEmpty || $0.hasPrefix("<") && $0.contains("<testsuite") }) != true else { return }
    throw QueryError(
      .argument, "\(path) is no JUnit report, so it is not overwritten", hint: "name a file for the report")
  }

  private static func totals(of entries: [Entry]) -> String {
    let (failures, skipped) = (
      entries.count(where: \.isProblem),
      entries.count { !$0.isProblem && $0.verdict != .passed }
    )
    let time = seconds(entries.reduce(.zero) { $0 + $1.duration })
    return
      #"tests="\#(entries.count)" failures="\#(failures)" errors="0" skipped="\#(skipped)" time="\#(time)""#
  }

  private static func element(for entry: Entry, in spec: SpecFile) -> String {
    let opening =
      #"    <testcase classname="\#(spec.name.xml)" name="\#(entry.specCase.name.xml)" file="\#(spec.path.xml)""#
      + #" line="\#(entry.specCase.line)" time="\#(seconds(entry.duration))""#
    guard entry.verdict != .passed else { return opening + "/>" }
    let lines = entry.details.split(separator: "\n").map { String($0).xml }
    let reason =
      entry.verdict == .skipped
      ? "unsupported" : entry.verdict == .undecided ? "undecided" : "failed as expected"
    let (tag, message) = entry.isProblem ? ("failure", lines.first ?? "") : ("skipped", reason)
    return opening
      + #"><\#(tag) message="\#(message)">\#(lines.joined(separator: "\n"))</\#(tag)></testcase>"#
  }

  private static func seconds(_ duration: Duration) -> String {
    let milliseconds = Int(duration / .milliseconds(1))
    return "\(milliseconds / 1000).\(String(milliseconds % 1000).zeroPadded(to: 3))"
  }
}

extension String {
  /// Text for an attribute or an element. What XML cannot hold at all is spelt out.
  fileprivate var xml: String {
    escapingControlCharacters.unicodeScalars.map { scalar in
      switch scalar {
      case "&": "&amp;"
      case "<": "&lt;"
      case ">": "&gt;"
      case "\"": "&quot;"
      case "\u{FFFE}", "\u{FFFF}": "\\u{\(String(scalar.value, radix: 16))}"
      default: String(scalar)
      }
    }.joined()
  }
}
