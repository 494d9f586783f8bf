import GeoQuery
import GeoQueryFiles
import GeoQueryGateway

/// Reads the keys that say what cases run on. A file or a folder that several specs name is read once.
struct DataSetReader {
  private typealias Collection = DataSet.Collection

  let readsFiles: Bool
  private var files: [String: Collection] = [:]
  private var folders: [String: [String: Collection]] = [:]
  private var conversions: [ObjectIdentifier: (original: DataSet, converted: DataSet)] = [:]

  /// - Parameter readsFiles: If not, a file or a folder stands for no documents, and need not exist.
  init(readsFiles: Bool) { self.readsFiles = readsFiles }

  /// The data of a spec or a case: `shared`, with whatever `node` gives in its place.
  mutating func dataSet(in node: YAMLNode, of spec: String, otherwise shared: DataSet) throws(YAMLError)
    -> DataSet
  {
    guard ["data", "collections", "indexes", "keys"].contains(where: { node[$0] != nil }) else {
      return shared
    }
    var (unnamed, collections) = (shared.unnamed, shared.collections)
    if let data = node["data"] { unnamed = try collection(data, named: "data", of: spec) }
    if let named = node["collections"] { collections = try self.collections(named, of: spec) }
    return DataSet(
      unnamed: unnamed, collections: collections,
      indexes: try node["indexes"]?.documents("indexes") ?? shared.indexes,
      keys: try node["keys"].map(Self.keys) ?? shared.keys)
  }

  /// `data`, with its inline objects in Parse's REST form converted to the form that is stored.
  mutating func convertingParseREST(in data: DataSet, line: Int) throws(YAMLError) -> DataSet {
    if let known = conversions[ObjectIdentifier(data)] { return known.converted }
    let converted = try Self.converted(data.unnamed, line: line).map {
      DataSet(unnamed: $0, collections: data.collections, indexes: data.indexes, keys: data.keys)
    }
    conversions[ObjectIdentifier(data)] = (data, converted ?? data)
    return converted ?? data
  }

  private mutating func collections(_ node: YAMLNode, of spec: String) throws(YAMLError) -> [String:
    Collection]
  {
    if let name = node.scalar?.stringValue {
      return try folder(Self.path(name, beside: spec), line: node.line)
    }
    guard let entries = node.entries else {
      throw node.mismatch("collections", "a folder, or names with their documents")
    }
    var collections: [String: Collection] = [:]
    for entry in entries {
      let collection = try collection(entry.value, named: entry.key.quoted, of: spec)
      collections[entry.key] = try Self.converted(collection, line: entry.value.line) ?? collection
    }
    return collections
  }

  private mutating func collection(_ node: YAMLNode, named name: String, of spec: String) throws(YAMLError)
    -> Collection
  {
    guard let path = node.scalar?.stringValue.map({ Self.path($0, beside: spec) }) else {
      return Collection(documents: try node.documents(name))
    }
    guard readsFiles else { return Collection(documents: []) }
    if let known = files[path] { return known }
    do {
      let collection = try Collection(file: DataFile(path: path))
      files[path] = collection
      return collection
    } catch {
      throw YAMLError(error, line: node.line)
    }
  }

  private mutating func folder(_ path: String, line: Int) throws(YAMLError) -> [String: Collection] {
    guard readsFiles else { return [:] }
    if let known = folders[path] { return known }
    do {
      var collections: [String: Collection] = [:]
      for (name, file) in try DataFolder(path: path).files {
        collections[name] = try Collection(file: file)
      }
      folders[path] = collections
      return collections
    } catch {
      throw YAMLError(error, line: line)
    }
  }

  private static func converted(_ collection: Collection, line: Int) throws(YAMLError) -> Collection? {
    do {
      return try collection.convertedFromParseREST()
    } catch {
      throw YAMLError(error.at("an object in Parse's REST form"), line: line)
    }
  }

  private static func keys(_ node: YAMLNode) throws(YAMLError) -> Document {
    let keys = try node.document("keys")
    do {
      _ = try Gateway.Options(document: keys)
    } catch {
      throw YAMLError(error, line: node.line)
    }
    return keys
  }

  private static func path(_ name: String, beside spec: String) -> String {
    name.hasPrefix("/") ? name : (spec.lastIndex(of: "/").map { spec[...$0] } ?? "") + name
  }
}
