import GeoQuery
import GeoQuerySpec

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Where the text of a query, an argument or a policy comes from.
enum TextSource {
  case argument(String)
  case file(String)
  case standardInput

  /// `-` is standard input, `@FILE` is a file, and anything else is the text itself.
  init(argument: String) {
    switch argument {
    case "-", "@-": self = .standardInput
    default: self = argument.hasPrefix("@") ? .file(String(argument.dropFirst())) : .argument(argument)
    }
  }

  /// The same, but a file needs no `@`: text is what has the marks of JSON or YAML and names no file.
  init(fileOrText argument: String) {
    self.init(argument: argument)
    guard case .argument = self, fileExists(argument) || !argument.contains(where: "{:\n".contains) else {
      return
    }
    self = .file(argument)
  }

  /// What messages call it.
  var name: String {
    switch self {
    case .argument: "line"
    case .file(let path): path
    case .standardInput: "standard input"
    }
  }

  /// The text, without a file's byte order mark or last line break.
  func text() throws(QueryError) -> String {
    var bytes: ArraySlice<UInt8>
    switch self {
    case .argument(let text): return text
    case .file(let path): bytes = ArraySlice(try Data(contentsOfInput: path))
    case .standardInput:
      try StandardInput.claim()
      bytes = ArraySlice(try Data(contentsOfInput: "-"))
    }
    if bytes.starts(with: "\u{FEFF}".utf8) { bytes = bytes.dropFirst(3) }
    while bytes.last == UInt8(ascii: "\n") || bytes.last == UInt8(ascii: "\r") { bytes = bytes.dropLast() }
    guard let text = String(validating: bytes, as: UTF8.self) else {
      throw QueryError(.syntax, "\(name) is not valid UTF-8", hint: "save it as UTF-8")
    }
    return text
  }
}

func fileExists(_ path: String) -> Bool { FileManager.default.fileExists(atPath: path) }
