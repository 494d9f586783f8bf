import GeoQuery
import GeoQueryFiles

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension SpecReport {
  /// The results as JUnit XML: a suite for each file. A case that is undecided, or failed as expected, counts as skipped.
  package var junit: String {
    var lines: [String] = []
    for (spec, entries) in files {
      lines.append(
        #"  <testsuite name="\#(spec.name.xml)" file="\#(spec.path.xml)" \#(Self.totals(of: entries))>"#)
      lines += entries.map { Self.element(for: $0, in: spec) }
      lines.append("  </testsuite>")
    }
    return Self.junit(of: entries, suites: lines, error: hasShownNothing ? Self.nothingPassed : nil)
  }

  private static func junit(of entries: [Entry], suites: [String], error: String?) -> String {
    let errorSuite = error.map {
      [
        #"  <testsuite name="run" \#(totals(of: [], errors: 1))>"#,
        #"    <testcase classname="run" name="run"><error message="\#($0)"/></testcase>"#, "  </testsuite>",
      ]
    }
    let head = [
      #"<?xml version="1.0" encoding="UTF-8"?>"#,
      "<testsuites \(totals(of: entries, errors: error == nil ? 0 : 1))>",
    ]
    return (head + suites + (errorSuite ?? []) + ["</testsuites>\n"]).joined(separator: "\n")
  }

  /// Writes the report of an unfinished run, so that an earlier pass cannot be taken for this one's.
  ///
  /// - Throws: `argument` if that would destroy something else, as when a shell's pattern put a spec at `path`.
  package static func startJUnit(at path: String) throws(QueryError) {
    let file = URL(filePath: path).resolvingSymlinksInPath().path
    if let type = try? FileManager.default.attributesOfItem(atPath: file)[.type] as? FileAttributeType {
      // A pipe or a device gets only the finished report.
      guard type == .typeRegular else { return }
      let head = try? String(
        decoding: Descriptor(readingPath: path).bytes(untilPast: 1024).prefix(1024), as: UTF8.self)
      guard let text = head?.drop(while: { $0.isWhitespace || $0 == "\u{FEFF}" }),
        text.isEmpty || text.hasPrefix("<") && text.contains("<testsuite")
      else {
        throw QueryError(
          .argument, "\(path) is no JUnit report, so it is not overwritten",
          hint: "name a file for the report")
      }
    }
    try Data(junit(of: [], suites: [], error: "the run did not finish").utf8).replaceFile(at: path)
  }

  private static func totals(of entries: [Entry], errors: Int = 0) -> String {
    let (failures, skipped) = (
      entries.count(where: \.isProblem),
      entries.count { !$0.isProblem && $0.verdict != .passed }
    )
    let time = seconds(entries.reduce(.zero) { $0 + $1.duration })
    return
      #"tests="\#(entries.count + errors)" failures="\#(failures)" errors="\#(errors)" skipped="\#(skipped)" time="\#(time)""#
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
