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
            Run("setup", Setup.Test);
            foreach (var file in files)
            {
                using var document = JsonDocument.Parse(
                    File.ReadAllBytes(file), new JsonDocumentOptions { MaxDepth = 1024 });
                foreach (var test in document.RootElement.EnumerateArray().Select(json => new Case(json)))
                {
                    var name = $"{Path.GetFileName(file)}: {test.Name}";
                    Run(name, test.Run);
                    Run($"{name}, events", () => Events.Test(test));
                    Run($"{name}, damaged packets", () => Damage.TestPackets(test));
                    Run($"{name}, damaged descriptions", () => Damage.TestDescriptions(test));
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
