using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using NUnit.Framework;

namespace Closeby.Tests
{
    /// <summary>Holds the binding to closeby.h: what reflection finds here, the C compiler must confirm.</summary>
    public sealed class HeaderTests
    {
        const BindingFlags Fields = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

        static readonly Assembly Binding = typeof(SpatialIndex).Assembly;
        static readonly string HeaderPath = Program.InCheckout("include/closeby.h");
        static readonly string Header = Regex.Replace(File.ReadAllText(HeaderPath), "//.*", "");

        static IEnumerable<MethodInfo> Imports =>
            Interop("Native")
                .GetMethods().Where(method => method.Name.StartsWith("closeby_", StringComparison.Ordinal));

        [Test]
        public void StructsHaveTheLayoutOfTheHeader()
        {
            var mirrors = new Dictionary<string, Type>
            {
                ["item"] = typeof(Item),
                ["cell"] = typeof(Cell),
                ["stats"] = typeof(Statistics),
                ["plane"] = typeof(HalfSpace),
                ["cone"] = typeof(Cone),
                ["ray"] = typeof(Beam),
            };
            var claims = new List<string>();
            // The host makes its own allocator and executor, and passes their addresses.
            foreach (string name in Find(@"struct closeby_(\w+) \{").Except(new[] { "allocator", "executor" }))
            {
                Type type = mirrors.TryGetValue(name, out Type mirror)
                    ? mirror
                    : Interop("Native" + char.ToUpperInvariant(name[0]) + name.Substring(1));
                claims.Add($"sizeof(closeby_{name}) == {SizeOf(type)}");
                foreach (FieldInfo field in type.GetFields(Fields))
                {
                    string member = Snake(Regex.Replace(field.Name, "<(.*)>.*", "$1"));
                    string value = $"((closeby_{name} *)0)->{member}";
                    claims.Add($"offsetof(closeby_{name}, {member}) == {Marshal.OffsetOf(type, field.Name)}");
                    claims.Add($"sizeof({value}) == {SizeOf(field.FieldType)}");
                    int isDouble = field.FieldType == typeof(double) ? 1 : 0;
                    claims.Add($"_Generic({value}, double: 1, default: 0) == {isDouble}");
                }
            }
            Assert.IsNotEmpty(claims);
            Assert.AreEqual("", Refuted(claims));
        }

        [Test]
        public void EnumsAndLimitsHaveTheValuesOfTheHeader()
        {
            var prefixes = new Dictionary<Type, string>
            {
                [typeof(Status)] = "ERROR_",
                [typeof(Structure)] = "",
                [typeof(Precision)] = "",
                [typeof(Shape)] = "",
                [typeof(Straddle)] = "STRADDLE_",
                [typeof(Simd)] = "SIMD_",
                [typeof(Seek)] = "SEEK_",
                [Interop("NativeFlags")] = "",
                [typeof(Library)] = "",
            };
            var values = new Dictionary<string, long>();
            foreach (Type type in prefixes.Keys)
            {
                foreach (FieldInfo field in type.GetFields(BindingFlags.Public | BindingFlags.Static))
                {
                    string name = (field.Name == "Ok" ? "" : prefixes[type]) + Snake(field.Name).ToUpperInvariant();
                    long value = Convert.ToInt64(field.GetRawConstantValue(), null);
                    if (value >= 0)
                        values.Add("CLOSEBY_" + name, value);
                }
            }
            CollectionAssert.AreEquivalent(
                new[] { "CLOSEBY_H", "CLOSEBY_VERSION", "CLOSEBY_API", "CLOSEBY_EXPORTS" },
                Find(@"\b(CLOSEBY_\w+)").Except(values.Keys).ToArray());
            Assert.AreEqual("", Refuted(values.Select(pair => $"(long long){pair.Key} == {pair.Value}")));
        }

        [Test]
        public void AFalseClaimIsNoticed() =>
            StringAssert.Contains("closeby_ray", Refuted(new[] { "sizeof(closeby_ray) == 1" }));

        [Test]
        public void ImportsHaveTheSignaturesOfTheHeader()
        {
            // closeby_result_view gives all of these at once.
            var viewed = new Regex("closeby_result_(total|row|pairs|distances)");
            string[] declared = Regex.Matches(Header, @"\nCLOSEBY_API ([^;(]*?)(closeby_\w+)\(([^)]*)\);").Cast<Match>()
                .Where(match => !viewed.IsMatch(match.Value))
                .Select(match => Signature(
                    match.Groups[2].Value, KindOf(match.Groups[1].Value),
                    match.Groups[3].Value.Split(',').Where(text => text != "void").Select(KindOf)))
                .ToArray();
            string[] imported = Imports
                .Select(method => Signature(
                    method.Name, KindOf(method.ReturnType),
                    method.GetParameters().Select(parameter => KindOf(parameter.ParameterType))))
                .ToArray();
            Assert.IsNotEmpty(declared);
            CollectionAssert.IsEmpty(declared.Except(imported).Concat(imported.Except(declared)).ToArray());
        }

        [Test]
        public void SingleQueriesPassOnlyWhatBurstAllows()
        {
            Type[] allowed = { typeof(int), typeof(double), typeof(IntPtr), typeof(void*) };
            string[] singles = Find(@"(closeby_\w+)\([^)]*closeby_hits").ToArray();
            Assert.AreEqual(6, singles.Length);
            foreach (MethodInfo method in Imports.Where(method => singles.Contains(method.Name)))
            {
                IEnumerable<Type> used = method.GetParameters().Select(parameter => parameter.ParameterType);
                CollectionAssert.IsEmpty(used.Append(method.ReturnType).Except(allowed).ToArray(), method.Name);
            }
        }

        [Test]
        public void VersionsAgree()
        {
            string version = Find("CLOSEBY_VERSION \"(.*)\"").Single();
            Assert.AreEqual(version, Library.Version);
            string manifest = File.ReadAllText(Program.InCheckout("bindings/csharp/unity/package.json"));
            StringAssert.Contains($"\"version\": \"{version}\"", manifest);
        }

        static Type Interop(string name) => Binding.GetType("Closeby.Interop." + name, true);

        static IEnumerable<string> Find(string pattern) =>
            Regex.Matches(Header, pattern).Cast<Match>().Select(match => match.Groups[1].Value);

        static string Snake(string name) => Regex.Replace(name, "(?<=.)[A-Z]", "_$0").ToLowerInvariant();

        static int SizeOf(Type type) =>
            type.IsPointer ? IntPtr.Size : Marshal.SizeOf(type.IsEnum ? Enum.GetUnderlyingType(type) : type);

        static string Signature(string name, string result, IEnumerable<string> parameters) =>
            $"{result} {name}({string.Join(", ", parameters)})";

        static string KindOf(string declaration) =>
            declaration.Contains("*")
                ? "pointer" : declaration.Trim().Split(' ')[0].Replace("closeby_status", "uint32_t");

        static string KindOf(Type type)
        {
            if (type.IsPointer || type == typeof(IntPtr))
                return "pointer";
            if (type == typeof(UIntPtr))
                return "size_t";
            if (type == typeof(void) || type == typeof(double))
                return type.Name.ToLowerInvariant();
            return $"uint{8 * SizeOf(type)}_t";
        }

        /// <returns>The compiler's complaints.</returns>
        static string Refuted(IEnumerable<string> claims)
        {
            var start = new ProcessStartInfo("cc", $"-std=c11 -fsyntax-only -include \"{HeaderPath}\" -x c -")
            {
                UseShellExecute = false,
                RedirectStandardInput = true,
                RedirectStandardError = true,
            };
            using (var compiler = Process.Start(start))
            {
                foreach (string claim in claims)
                    compiler.StandardInput.WriteLine($"_Static_assert({claim}, \"{claim}\");");
                compiler.StandardInput.Close();
                string complaints = compiler.StandardError.ReadToEnd();
                compiler.WaitForExit();
                return compiler.ExitCode == 0 ? "" : $"Exit code {compiler.ExitCode}: {complaints}";
            }
        }
    }
}
