import GeoQuerySpec
import Testing

/// Every case in Specs/, each as a test of its own.
@Suite struct ConformanceTests {
  @Test(arguments: try SpecFile.load([SpecFile.projectFolder]).flatMap(\.cases))
  func `the case passes on the index, the scan, the file scan and as a standing query`(_ specCase: SpecCase) {
    let file = specCase.path.dropFirst(SpecFile.projectFolder.count)
    let place = SourceLocation(
      fileID: "Specs\(file)", filePath: specCase.path, line: specCase.line, column: 1)
    for failure in specCase.run(on: LocalTarget.everyPath).failures {
      Issue.record(Comment(rawValue: failure), sourceLocation: place)
    }
  }

  @Test func `every folder of specs is found`() throws {
    let folders = try SpecFile.paths(under: [SpecFile.projectFolder]).compactMap {
      $0.split(separator: "/").dropLast().last
    }
    #expect(Set(folders).isSuperset(of: ["guides", "kinvey", "mongo", "parse"]))
  }
}
