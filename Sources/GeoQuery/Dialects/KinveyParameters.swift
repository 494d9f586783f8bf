/// Reads the parameters of a Kinvey REST request into the object under `kinvey` in a query document.
package enum KinveyParameters {
  static let names = ["query", "sort", "fields", "skip", "limit"]

  /// - Throws: `syntax` for bad JSON, `invalid-query` for an unknown parameter, or `unsupported` for `resolve`.
  package static func document(_ parameters: [(name: String, value: String)]) throws(QueryError) -> Document {
    var document = Document()
    for (name, text) in parameters {
      switch name {
      case "sort"
      where !text.isEmpty && text.utf8.allSatisfy({ $0.isIdentifierPart || $0 == UInt8(ascii: ".") }):
        document.append(name, [text: 1])
      case "sort": document.append(name, .document(try object(text, name)))
      case "query": document.append(name, .document(withNumericBounds(try object(text, name))))
      // Text that is no number is left for the reader to refuse.
      case "skip", "limit": document.append(name, Int(text).map { Value($0) } ?? .string(text))
      case "fields": document.append(name, .string(text))
      // The SDKs add these to every request. They shape links to files, and select nothing.
      case "tls", "kinveyfile_tls", "kinveyfile_ttl": break
      case "resolve", "resolve_depth", "retainReferences":
        throw QueryError(.unsupported, "'\(name)' needs another collection, and a query here sees only one")
      default:
        throw QueryError(
          .invalidQuery, "unknown parameter \(name.quoted) in the URL",
          hint: name.didYouMean(among: names) ?? "the parameters are \(names.joined(separator: ", "))")
      }
    }
    return document
  }

  /// The values under which an entity's id may be stored: Kinvey makes an ObjectId of 24 digits or 12 bytes.
  package static func storedForms(ofID id: String) -> [Value] {
    let digits = id.utf8.count == 12 ? id.utf8.map { String($0, radix: 16).zeroPadded(to: 2) }.joined() : id
    return [.string(id)] + (ObjectID(digits).map { [.objectID($0)] } ?? [])
  }

  private static func object(_ text: String, _ name: String) throws(QueryError) -> Document {
    do { return text.isEmpty ? Document() : try Document(json: text) } catch { throw error.at(name) }
  }

  /// Kinvey's REST guide writes near's bound as text: `"$maxDistance": "10"`.
  private static func withNumericBounds(_ filter: Document) -> Document {
    Document(
      filter.map { key, value in
        if key == "$and", let parts = value.arrayValue {
          return (key, .array(parts.map { $0.documentValue.map { .document(withNumericBounds($0)) } ?? $0 }))
        }
        guard var operators = value.documentValue,
          let miles = operators["$maxDistance"]?.stringValue.flatMap({ try? Value(json: $0) })?.doubleValue
        else { return (key, value) }
        operators["$maxDistance"] = .double(miles)
        return (key, .document(operators))
      })
  }
}
