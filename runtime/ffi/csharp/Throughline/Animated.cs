using System;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Throughline
{
    /// <summary>What an animated value is. Later versions may add more.</summary>
    public enum Kind : uint { Bool, Number, Vector, Colour, Rotation, Text }

    /// <summary>A property that a timeline has set. Transforms are local to the object's parent.</summary>
    public struct Animated
    {
        public string Object { get; }
        /// <summary>position, rotation, scale, colour, transparency, visible, text, or an attribute's name.</summary>
        public string Property { get; }
        public Kind Kind { get; }
        /// <summary>A number, or 1 or 0 for a bool.</summary>
        public double Number { get; }
        /// <summary>A vector's X, Y and Z, a colour's red, green, blue and alpha, or a quaternion.</summary>
        public Vector4 Parts { get; }
        public string Text { get; }

        internal static void Read(IntPtr array, UIntPtr count, List<Animated> into)
        {
            into.Clear();
            for (var index = 0; index < (int)count; index++) into.Add(new Animated(array, index));
        }

        Animated(IntPtr array, int index)
        {
            var entry = Marshal.PtrToStructure<Entry>(array + index * Marshal.SizeOf<Entry>());
            Object = entry.Object.ToString();
            Property = entry.Property.ToString();
            Kind = entry.Kind;
            Number = entry.X;
            Parts = new Vector4((float)entry.X, (float)entry.Y, (float)entry.Z, (float)entry.W);
            Text = entry.Text.ToString();
        }

        [StructLayout(LayoutKind.Sequential)]
        struct Utf8
        {
            public IntPtr Bytes;
            public UIntPtr Length;

            public override string ToString() => Length == UIntPtr.Zero ? "" : Marshal.PtrToStringUTF8(Bytes, (int)Length);
        }

        [StructLayout(LayoutKind.Sequential)]
        struct Entry
        {
            public Utf8 Object, Property;
            public double X, Y, Z, W;
            public Utf8 Text;
            public Kind Kind;
        }
    }
}
