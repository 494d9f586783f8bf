import GeoQuery

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// One YAML file of cases.
public struct SpecFile: Sendable {
  /// The folder of GeoQuery's own specs, in the checkout that this module was built from.
  ///
  /// It has a folder for each topic, such as `mongo` and `parse`. Tests can read it wherever they run on the
  /// machine that built them.
  public static var projectFolder: String {
    URL(filePath: #filePath + "/../../../../Specs").standardized.path
  }

  /// The file, as it was named when it was loaded.
  public let path: String
  /// The spec's title, or else its path.
  public let name: String
  /// The cases, in the file's order.
  public let cases: [SpecCase]

  /// The files at `paths`. A folder stands for the `.yaml` and `.yml` files anywhere under it, by name, and
  /// `-` for standard input.
  package static func paths(under paths: [String]) throws(QueryError) -> [String] {
    var found: [String] = []
    for path in paths {
      guard path == "-" || FileManager.default.fileExists(atPath: path) else {
        throw QueryError(.invalidData, "there is no file or folder \(path)")
      }
      guard path != "-", (try? FileManager.default.contentsOfDirectory(atPath: path)) != nil else {
        found.append(path)
        continue
      }
      guard let names = try? FileManager.default.subpathsOfDirectory(atPath: path) else {
        throw QueryError(.invalidData, "cannot list the folder \(path)")
      }
      found += names.filter(isSpecName).sorted().map { path + (path.hasSuffix("/") ? "" : "/") + $0 }
    }
    return found
  }

  private static func isSpecName(_ name: String) -> Bool {
    (name.hasSuffix(".yaml") || name.hasSuffix(".yml"))
      && !name.split(separator: "/").contains { $0.hasPrefix(".") }
  }

  /// Reads the specs in these files and anywhere under these folders, and the data files that they name.
  ///
  /// - Throws: The first error, which starts with its file and line.
  public static func load(_ paths: [String]) throws(QueryError) -> [SpecFile] {
    try load(paths, readsDataFiles: true)
  }

  /// The same, for a run that may have no use for the data.
  package static func load(_ paths: [String], readsDataFiles: Bool) throws(QueryError) -> [SpecFile] {
    var reader = SpecReader(readsDataFiles: readsDataFiles)
    var files: [SpecFile] = []
    for path in try self.paths(under: paths) {
      files.append(try reader.read(SpecReader.text(at: path), path: path).spec)
    }
    return files
  }

  /// Reads a spec from its text. Data files are found relative to `path`.
  public init(yaml: String, path: String) throws(QueryError) {
    var reader = SpecReader()
    self = try reader.read(Array(yaml.utf8), path: path).spec
  }

  init(path: String, name: String, cases: [SpecCase]) {
    self.path = path
    self.name = name
    self.cases = cases
  }

  /// The same file with only the cases whose name, spec name or path holds `text`, in any case of letters.
  package func keepingCases(matching text: String) -> SpecFile {
    func matches(_ label: String) -> Bool {
      text.isEmpty || label.lowercased().firstRange(of: text.lowercased()) != nil
    }
    return SpecFile(
      path: path, name: name, cases: cases.filter { matches("\(path): \($0.name)") || matches(name) })
  }
}
