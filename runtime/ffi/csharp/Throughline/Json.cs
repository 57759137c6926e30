using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Numerics;
using System.Runtime.Serialization.Json;
using System.Text;
using System.Xml;
using System.Xml.Linq;

namespace Throughline
{
    /// <summary>A query's answer, or a part of one. A field or an entry that is not there is null.</summary>
    public struct Json
    {
        static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

        // The one JSON reader that .NET Standard, and so Unity, has gives XML.
        readonly XElement element;

        Json(XElement element) { this.element = element; }

        internal static Json Parse(string text)
        {
            var bytes = Encoding.UTF8.GetBytes("[" + text + "]");
            using (var reader = JsonReaderWriterFactory.CreateJsonReader(bytes, 0, bytes.Length, Encoding.UTF8, XmlDictionaryReaderQuotas.Max, null))
            {
                return new Json(XElement.Load(reader, LoadOptions.PreserveWhitespace))[0];
            }
        }

        string Type => (string)element?.Attribute("type") ?? "null";
        IEnumerable<XElement> Children => element?.Elements() ?? Enumerable.Empty<XElement>();
        static string NameOf(XElement field) => (string)field.Attribute("item") ?? field.Name.LocalName;

        public Json this[string field] => new Json(Children.FirstOrDefault(child => NameOf(child) == field));
        public Json this[int index] => new Json(Children.ElementAtOrDefault(index));

        public bool IsNull => Type == "null";
        public bool Bool => element?.Value == "true";
        /// <summary>Null unless it is text.</summary>
        public string Text => Type == "string" ? element.Value : null;
        public long Integer => long.Parse(element?.Value, Invariant);
        public double Number => double.Parse(element?.Value, Invariant);
        public float Single => float.Parse(element?.Value, Invariant);
        public Vector2 Vector2 => new Vector2(this[0].Single, this[1].Single);
        public Vector3 Vector3 => new Vector3(this[0].Single, this[1].Single, this[2].Single);
        public Vector4 Vector4 => new Vector4(this[0].Single, this[1].Single, this[2].Single, this[3].Single);
        public Quaternion Quaternion => new Quaternion(this[0].Single, this[1].Single, this[2].Single, this[3].Single);

        /// <summary>An array's entries, each as a function reads it.</summary>
        public IReadOnlyList<T> List<T>(Func<Json, T> read) => Children.Select(child => read(new Json(child))).ToArray();

        /// <summary>A variable's value: a bool, a long, a double, a string, a Vector3 or a Vector4.</summary>
        public object Value
        {
            get
            {
                switch (Type)
                {
                    case "boolean": return Bool;
                    case "number": return element.Value.All(c => c == '-' || char.IsDigit(c)) ? (object)Integer : Number;
                    case "array": return this[3].IsNull ? (object)Vector3 : Vector4;
                    default: return Text;
                }
            }
        }

        internal static float[] Parts(Quaternion? turn) => turn is Quaternion it ? new[] { it.X, it.Y, it.Z, it.W } : null;
        internal IReadOnlyDictionary<string, object> Values => Children.ToDictionary(NameOf, child => new Json(child).Value);

        internal static string WriteTagged(string tag, string kind, object[] namesAndValues)
        {
            var fields = new Dictionary<string, object> { { tag, kind } };
            for (var at = 0; at < namesAndValues.Length; at += 2) fields.Add((string)namesAndValues[at], namesAndValues[at + 1]);
            return Write(fields);
        }

        internal static string Write(object value)
        {
            if (value == null) return "null";
            if (value is bool truth) return truth ? "true" : "false";
            if (value is string text) return "\"" + string.Concat(text.Select(Escaped)) + "\"";
            if (value is float single) return single.ToString("R", Invariant);
            if (value is double number) return number.ToString("R", Invariant);
            if (value is float[] parts) return Numbers(parts);
            if (value is Vector2 flat) return Numbers(flat.X, flat.Y);
            if (value is Vector3 point) return Numbers(point.X, point.Y, point.Z);
            if (value is Vector4 colour) return "{\"colour\":" + Numbers(colour.X, colour.Y, colour.Z, colour.W) + "}";
            if (value is Quaternion turn) return "{\"rotation\":" + Numbers(turn.X, turn.Y, turn.Z, turn.W) + "}";
            if (value is Target target) return Write(target.Fields);
            if (value is IReadOnlyDictionary<string, object> fields)
            {
                var given = fields.Where(field => field.Value != null);
                return "{" + string.Join(",", given.Select(field => Write(field.Key) + ":" + Write(field.Value))) + "}";
            }
            if (value is Enum || !(value is IFormattable && value is IConvertible)) throw new ArgumentException("A " + value.GetType() + " is not a value");
            return Convert.ToDecimal(value, Invariant).ToString(Invariant);
        }

        static string Numbers(params float[] parts) => "[" + string.Join(",", parts.Select(part => Write(part))) + "]";

        static string Escaped(char c) => c < ' ' || c == '"' || c == '\\' ? "\\u" + ((int)c).ToString("x4") : c.ToString();
    }

    /// <summary>Json, under a name that no engine has for its own.</summary>
    public struct ThroughlineJson
    {
        Json json;

        public static implicit operator ThroughlineJson(Json json) => new ThroughlineJson { json = json };

        public ThroughlineJson this[string field] => json[field];
        public ThroughlineJson this[int index] => json[index];

        public bool IsNull => json.IsNull;
        public bool Bool => json.Bool;
        public string Text => json.Text;
        public long Integer => json.Integer;
        public double Number => json.Number;
        public float Single => json.Single;
        public Vector2 Vector2 => json.Vector2;
        public Vector3 Vector3 => json.Vector3;
        public Vector4 Vector4 => json.Vector4;
        public Quaternion Quaternion => json.Quaternion;
        public object Value => json.Value;

        public IReadOnlyList<T> List<T>(Func<ThroughlineJson, T> read) => json.List(entry => read(entry));
    }
}
