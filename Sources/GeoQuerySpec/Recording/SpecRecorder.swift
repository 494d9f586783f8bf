import GeoQuery

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Writes a target's answers into a spec: a query's results, and a request's reply.
///
/// Only values that are blank or wrong change. A query that expects nothing yet gets `order` if it sorts or is
/// near, and `ids` otherwise. Every other byte of the file stays.
package struct SpecRecorder {
  private typealias Reading = (spec: SpecFile, root: YAMLNode)

  private static let maxPasses = 8

  private let original: [UInt8]
  private let spec: SpecFile
  private var reader: SpecReader
  /// The spec's text, with whatever has been recorded.
  package private(set) var text: [UInt8]
  package private(set) var changedCount = 0
  /// How many of the replies that were recorded have each error status. Many suggest a wrong key or address.
  package private(set) var errorCounts: [Int: Int] = [:]
  /// The cases that were left alone, each with its place and the reason.
  package private(set) var refusals: [QueryError] = []

  package init(text: [UInt8], path: String, readsDataFiles: Bool = true) throws(QueryError) {
    reader = SpecReader(allowsBlanks: true, readsDataFiles: readsDataFiles)
    (original, self.text) = (text, text)
    spec = try reader.read(text, path: path).spec
  }

  package init(path: String, readsDataFiles: Bool = true) throws(QueryError) {
    try self.init(text: SpecReader.text(at: path), path: path, readsDataFiles: readsDataFiles)
  }

  package var path: String { spec.path }
  package var cases: [SpecCase] { spec.cases }

  /// Puts every case to `target`, and edits ``text``. `progress` gets the number of cases done.
  package mutating func record(
    from target: any SpecTarget, options: RunOptions = RunOptions(), progress: (Int) -> Void = { _ in }
  ) throws {
    var recordings: [Recording] = []
    try [target].forEachResult(for: spec.cases) { specCase, targets in
      Result { () throws(QueryError) in try Recording(of: specCase, from: targets[0], options: options) }
    } consume: { specCase, result in
      try Interruption.check()
      recordings.append(try result.mapError { $0.at(specCase.place) }.get())
      progress(recordings.count)
    }
    for (specCase, recording) in zip(spec.cases, recordings) {
      switch recording {
      case .unchanged: break
      case .refused(let error): refusals.append(error.at("\(specCase.place): \(specCase.name)"))
      case .results: changedCount += 1
      case .reply(let reply):
        changedCount += 1
        if let status = reply.status, status >= 400 { errorCounts[status, default: 0] += 1 }
      }
    }
    if changedCount > 0 { try write(zip(spec.cases, recordings).map { $0.adding($1) }) }
  }

  /// Replaces the file, if a case has changed.
  ///
  /// - Throws: `invalid-data` if the file is no longer what was read.
  package func save() throws(QueryError) {
    guard changedCount > 0 else { return }
    guard try SpecReader.text(at: path) == original else {
      throw QueryError(
        .invalidData, "\(path) was changed while the answers were recorded, so it is left as it is",
        hint: "record again")
    }
    try Data(text).replaceFile(at: path)
  }

  /// Edits the text until its cases are `wanted`.
  private mutating func write(_ wanted: [SpecCase]) throws(QueryError) {
    var current = try reader.read(original, path: path)
    // An edit under an anchor reaches its aliases too, and a later pass gives those values of their own.
    for _ in 0..<Self.maxPasses {
      text = Self.edit(text, read: current, toSay: wanted)
      do {
        current = try reader.read(text, path: path)
      } catch {
        guard error.code == .limit else { break }
        throw QueryError(
          .limit, "with the answers, \(error.message)", hint: "split the spec, or keep fewer cases")
      }
      if Self.firstCase(of: wanted, spoiltIn: current.spec) == nil { return }
    }
    throw QueryError(
      .unsupported,
      "the answers cannot be written without changing something else, so the file is left as it was",
      hint: "give the case an expect of its own, without an anchor or a merge, and save the file as UTF-8"
    ).at(Self.firstCase(of: wanted, spoiltIn: current.spec)?.place ?? "\(path):1")
  }

  private static func edit(_ text: [UInt8], read: Reading, toSay wanted: [SpecCase]) -> [UInt8] {
    var editor = YAMLEditor(text)
    for (node, (now, wanted)) in zip(read.root["cases"]?.elements ?? [], zip(read.spec.cases, wanted))
    where !node.isAlias {
      switch now.recording(toMatch: wanted) {
      case .results(let results):
        editor.set(results.map { ($0.kind.rawValue, $0.value) }, under: "expect", in: node)
      case .reply(let reply): editor.set("expect", to: .document(reply.document), in: node)
      case .unchanged, .refused: break
      }
    }
    return editor.edited()
  }

  /// The first case whose answers are wrong in the new text, or that has changed in some other way.
  private static func firstCase(of wanted: [SpecCase], spoiltIn new: SpecFile) -> SpecCase? {
    guard new.cases.count == wanted.count else { return wanted.first }
    return zip(wanted, new.cases).first { wanted, now in
      guard case .unchanged = now.recording(toMatch: wanted) else { return true }
      switch (wanted.form, now.form) {
      case (.query(let a), .query(let b)):
        return a.expectation.results.count != b.expectation.results.count || a.query != b.query
          || a.data.documents(in: a.collection) != b.data.documents(in: b.collection)
      case (.request(let a), .request(let b)): return a.texts != b.texts
      default: return true
      }
    }?.0
  }
}

extension SpecCase {
  /// The case as it is to be once `recording` is written.
  fileprivate func adding(_ recording: Recording) -> SpecCase {
    var result = self
    switch (form, recording) {
    case (.query(var query), .results(let changes)):
      query.expectation.results.removeAll { old in changes.contains { $0.kind == old.kind } }
      query.expectation.results += changes
      result.form = .query(query)
    case (.request(let old), .reply(let reply)):
      result.form = .request(RequestCase(request: old.request, expected: reply, data: old.data))
    default: break
    }
    return result
  }

  /// What must be written for this case to expect what `other` does.
  fileprivate func recording(toMatch other: SpecCase) -> Recording {
    switch (form, other.form) {
    case (.query(let mine), .query(let theirs)):
      let missing = theirs.expectation.results.filter { kind, value in
        !mine.expectation.results.contains {
          $0.kind == kind && Agreement.matches(for: kind, value, $0.value)
        }
      }
      return missing.isEmpty ? .unchanged : .results(missing)
    case (.request(let mine), .request(let theirs)):
      guard let reply = theirs.expected, reply.document != mine.expected?.document else { return .unchanged }
      return .reply(reply)
    default: return .unchanged
    }
  }
}
