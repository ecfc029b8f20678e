using System;
using System.IO;
using System.Linq;
using System.Reflection;
using NUnit.Framework;

namespace Closeby.Tests
{
    /// <summary>Runs every [Test]. Debian's NUnit has no runner for .NET, and this one serves Mono too.</summary>
    static class Program
    {
        static string checkout;

        public static string InCheckout(string path) => Path.Combine(checkout, path);

        /// <summary>Arguments: the root of the checkout, and optionally part of a test's name.</summary>
        static int Main(string[] args)
        {
            checkout = args[0];
            MethodInfo[] tests = typeof(Program).Assembly.GetTypes()
                .SelectMany(type => type.GetMethods())
                .Where(method => method.IsDefined(typeof(TestAttribute)))
                .Where(method => args.Length < 2 || NameOf(method).Contains(args[1]))
                .ToArray();
            int passed = tests.Count(Passes);
            Console.WriteLine($"{passed} of {tests.Length} tests passed");
            return passed == tests.Length && passed > 0 ? 0 : 1;
        }

        static string NameOf(MethodInfo test) => $"{test.DeclaringType.Name}.{test.Name}";

        static bool Passes(MethodInfo test)
        {
            try
            {
                object fixture = Activator.CreateInstance(test.DeclaringType);
                using (fixture as IDisposable)
                    test.Invoke(fixture, null);
                return true;
            }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"FAILED {NameOf(test)}\n{failure.InnerException}\n");
                return false;
            }
        }
    }
}
