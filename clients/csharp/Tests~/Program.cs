using System;
using System.IO;
using System.Linq;
using System.Text.Json;

namespace Tickpack.Tests
{
    /// <summary>Runs the tests on the files of cases that are named on the command line.</summary>
    internal static class Program
    {
        private static int passed;
        private static int failed;

        private static int Main(string[] files)
        {
            foreach (var file in files)
            {
                using var document = JsonDocument.Parse(File.ReadAllBytes(file), new JsonDocumentOptions { MaxDepth = 1024 });
                foreach (var test in document.RootElement.EnumerateArray().Select(json => new Case(json)))
                {
                    Run($"{Path.GetFileName(file)}: {test.Name}", test.Run);
                }
            }
            Console.WriteLine($"{passed} passed, {failed} failed");
            return failed == 0 && files.Length > 0 ? 0 : 1;
        }

        private static void Run(string name, Action test)
        {
            try
            {
                test();
                passed++;
            }
            catch (Exception error)
            {
                Console.WriteLine($"FAILED {name}: {error}");
                failed++;
            }
        }
    }
}
