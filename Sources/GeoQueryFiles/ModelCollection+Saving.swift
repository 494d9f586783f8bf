import GeoQuery

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

extension ModelCollection {
  /// Writes the models as JSON Lines, in Extended JSON. A reader, or a crash, finds the old file or the new one.
  ///
  /// The file keeps its permissions, and a symbolic link is followed. Fields that the model lacks are written too.
  ///
  /// - Throws: `invalid-data` if the file is of another format, holds records that loading it skipped or cannot be
  ///   written, or if a model could not be read back; and `limit` for a model past 16 MiB. The old file is then as it
  ///   was.
  public func save(to path: String) throws(QueryError) {
    guard Self.isForJSONLines(path) else {
      throw QueryError(
        .invalidData, "\(path): models are saved as JSON Lines, and this is a file of another kind",
        hint: "save to a name that ends in .jsonl")
    }
    guard Self.resolved(path).path != partialSource else {
      throw QueryError(
        .invalidData, "\(path): it holds more than was loaded from it, which saving would erase",
        hint: "save to another file")
    }
    let lines = try jsonLines()
    var reason = "it is no regular file"
    do {
      if !path.utf8.contains(0), try lines.replaceRegularFile(at: path) { return }
    } catch {
      reason = error.systemReason
    }
    throw QueryError(
      .invalidData, "\(path): cannot be written: \(reason)",
      hint: "name a file in a folder that exists, may be written to, and has room")
  }

  static func resolved(_ path: String) -> URL { URL(filePath: path).absoluteURL.resolvingSymlinksInPath() }

  /// Whether the name promises no other format, and whatever is there already is lines of documents.
  private static func isForJSONLines(_ path: String) -> Bool {
    let file = resolved(path)
    let ending = file.pathExtension.lowercased()
    let named = try? DataFormat(name: ending)
    guard named == nil || named == .json, ending != "gz" else { return named == .jsonLines }
    let found = try? FileManager.default.attributesOfItem(atPath: file.path)
    guard found?[.type] as? FileAttributeType == .typeRegular, found?[.size] as? UInt64 != 0 else {
      return true
    }
    guard let old = try? DataFile(path: file.path), let layout = old.layout.json else { return false }
    if layout.wrapper?.hasRecords == true, (try? old.documents().first?["id"]) == nil { return false }
    return layout.meaning == .documents && layout.envelope == nil && layout.isOneRecordALine
  }

  private func jsonLines() throws(QueryError) -> Data {
    var text = ByteBuffer()
    for (row, document) in storedDocuments.enumerated() {
      let start = text.count
      document.withPacked { text.appendJSON($0, style: .lossless) }
      guard text.count - start <= Limits.maxBytes else { throw Limits.tooLarge("document \(row + 1)") }
      if document.withPacked(\.holdsDollarKey),
        (try? Document(json: text.bytes.part(start..<text.count).string)) != document
      {
        throw QueryError(
          .invalidData, "document \(row + 1) would not be read back as it is",
          hint: "rename its key that Extended JSON takes for a type, such as $oid or $date")
      }
      text.append(UInt8(ascii: "\n"))
    }
    return Data(text.bytes)
  }
}

extension PackedValue {
  fileprivate var holdsDollarKey: Bool {
    guard kind == .document else { return kind == .array && elements.contains { $0.holdsDollarKey } }
    return fields.contains { $0.key.first == UInt8(ascii: "$") || $0.value.holdsDollarKey }
  }
}
