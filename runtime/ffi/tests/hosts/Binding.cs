// Tries the binding's corners. Its argument is a bundle's text. Then it reads outputs, and prints what their classes hold.

using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading;
using Throughline;

static class Binding
{
    static void Holds(bool condition, string what)
    {
        if (!condition) throw new Exception("not so: " + what);
    }

    static T Throws<T>(Action action) where T : Exception
    {
        try { action(); } catch (T exception) { return exception; }
        throw new Exception("nothing was thrown");
    }

    static void Main(string[] arguments)
    {
        // It writes a half as 0,5.
        Thread.CurrentThread.CurrentCulture = new CultureInfo("de-DE");
        Holds(Throws<ThroughlineException>(() => new Bundle(new byte[] { 1 })).Fault == Fault.Bundle, "a bad bundle");
        var session = new Session(new Bundle(File.ReadAllBytes(arguments[0])), 0);
        Holds(Throws<ThroughlineException>(() => session.Apply(Input.Leave(3))).Fault == Fault.Refused, "a refusal");
        session.Apply(Input.Join(1, new Vector3(0.5f, 1e-7f, -2)));

        foreach (var text in new[] { "", "  ", "\"<é>\" & \\ 机 \U0001F600\r\n\t\u0001" })
        {
            session.Apply(Input.Set("motto", text));
            Holds(session.Ask(Query.Variable("motto")).Text == text, "text comes back: " + text);
        }
        session.Oracle = (name, given) => name == "price_of" && given.Single().Equals("pie") ? 12 : 0;
        var run = session.Apply(Input.Run("ask", parameters: new Dictionary<string, object> { { "größe", 0.5 } }));
        var outputs = session.TakeOutputs().ToList();
        var started = outputs.OfType<TimelineStartedOutput>().Single();
        Holds(started.Run == run && started.Parameters["größe"].Equals(0.5), "the run");
        Holds(outputs.OfType<VariableOutput>().Last().Value.Equals(12L), "the oracle's answer");
        var animated = new List<Animated>();
        session.ReadAnimated(null, animated);
        Holds(animated.Single().Kind == Kind.Text && animated[0].Text == "Piés", "animated text");

        TypedAnswers(session);
        LateClient(session, new Bundle(File.ReadAllBytes(arguments[0])));
        Markup();

        session.Oracle = (name, given) => { throw new FileNotFoundException(); };
        Throws<FileNotFoundException>(() => session.Apply(Input.Run("ask")));
        Holds(session.TakeOutputs().OfType<ErrorOutput>().Any(), "an unanswered question");
        session.Dispose();
        Throws<ObjectDisposedException>(() => session.Advance(1));
        Holds(Output.Parse("{\"event\":\"newer\",\"time\":1.5,\"audience\":\"all\"}").Time == 1.5, "an unknown output");

        using (var printed = new StreamWriter(Console.OpenStandardOutput(), new UTF8Encoding(false)))
        {
            foreach (var line in File.ReadLines(arguments[1])) printed.WriteLine(Shown(Output.Parse(line)));
        }
    }

    static void TypedAnswers(Session session)
    {
        session.Apply(ThroughlineInput.Pose("sign", new Vector3(1, 2, 3), new Quaternion(0, 1, 0, 0)));
        var sign = session.Scene("shop").Objects.Single();
        Holds(sign.Text == "Piés" && sign.Position == new Vector3(1, 2, 3) && Math.Abs(sign.Rotation.Y) == 1, "the scene");
        Holds(session.Variable("price").Equals(12L) && session.Ending() == null && session.Players()[0].Level == "shop", "answers");
        Holds(Throws<ThroughlineException>(() => session.Variable("prise")).Message.Contains("`price`"), "a suggestion");
        ThroughlineJson untyped = session.Ask(Query.Variable("prise"));
        Holds(untyped.IsNull, "the older call");
    }

    static void LateClient(Session session, Bundle bundle)
    {
        Holds(session.Reload(bundle).Count == 0, "a reload");
        session.Apply(ThroughlineInput.Restage(1));
        using (var client = new ThroughlineClient(bundle))
        {
            foreach (var output in session.TakeOutputs()) client.Observe(output);
            client.Advance(0.1);
            client.Pose("sign", Vector3.One);
            var animated = new List<Animated>();
            client.ReadAnimated(1, animated);
            Holds(animated.Single().Text == "Piés" && client.Cutscene(1).Shots.Count == 0, "a client that joins late");
        }
        Holds(Throws<ThroughlineException>(() => new ThroughlineLink(bundle, "K7QM-2XHD")).Fault == Fault.Link, "a release");
    }

    static void Markup()
    {
        var line = (LineOutput)Output.Parse("{\"event\":\"line\",\"time\":0,\"audience\":\"all\",\"id\":\"a\",\"text\":\"é\U0001F600 thé!\",\"tags\":[]," +
            "\"markup\":[{\"name\":\"b\",\"range\":{\"start\":7,\"end\":11},\"properties\":[]}]}");
        Holds(line.Text.Substring(line.Markup[0].Start, line.Markup[0].Length) == "thé", "markup in chars");
    }

    static string Listed(params object[] entries) => "[" + string.Join(",", entries.Select(Shown)) + "]";

    static string Shown(object value)
    {
        if (value == null) return "null";
        if (value is string text) return "\"" + string.Concat(text.Select(c => "\\u" + ((int)c).ToString("x4"))) + "\"";
        if (value is bool truth) return truth ? "true" : "false";
        if (value is Audience audience && audience.Player == null) return Shown(audience.All ? "all" : "server");
        if (value is Vector2 two) return Listed(two.X, two.Y);
        if (value is Vector3 three) return Listed(three.X, three.Y, three.Z);
        if (value is Vector4 four) return Listed(four.X, four.Y, four.Z, four.W);
        if (value is KeyValuePair<string, string> pair) return Listed(pair.Key, pair.Value);
        if (value is IFormattable number) return number.ToString(null, CultureInfo.InvariantCulture);
        var fields = value as IReadOnlyDictionary<string, object>;
        if (fields == null && value is IEnumerable list) return Listed(list.Cast<object>().ToArray());
        fields = fields ?? value.GetType().GetProperties().ToDictionary(
            it => Regex.Replace(it.Name, "(?<=.)[A-Z]", "_$0").ToLowerInvariant(), it => it.GetValue(value));
        return "{" + string.Join(",", fields.Select(it => Shown(it.Key) + ":" + Shown(it.Value))) + "}";
    }
}
