"""Makes the two face graphs in this folder again, from the TFLite models in Google's npm package @mediapipe/face_mesh.

    pip install numpy onnx tflite
    python export_face_graphs.py PATH/face_mesh_solution_packed_assets.data

As in export_graphs.py, the weights stay in the publisher's file. The graphs take and use planes (NCHW), where TFLite
interleaves its channels (NHWC).
"""

import sys
from pathlib import Path

import numpy
import onnx
import tflite
from onnx import helper, numpy_helper

# Where each model starts in the package's file, as its loader script says.
STARTS = {"face_detector": 3757224, "face_mesh": 2495952}
OPERATORS = {code: name for name, code in vars(tflite.BuiltinOperator).items() if name.isupper()}


def convert(path, start):
    data = path.read_bytes()[start:]
    model = tflite.Model.GetRootAs(data)
    graph = model.Subgraphs(0)
    nodes, constants = [], []
    shape = lambda index: graph.Tensors(index).ShapeAsNumpy().tolist()
    content = lambda index: model.Buffers(graph.Tensors(index).Buffer()).DataAsNumpy()
    names = {graph.Inputs(0): "pixels"}

    def node(kind, *inputs, **attributes):
        nodes.append(helper.make_node(kind, inputs, [f"n{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    def integers(values):
        constants.append(numpy_helper.from_array(numpy.array(values, numpy.int64), f"c{len(constants)}"))
        return constants[-1].name

    def half_floats(index):
        raw = content(index).tobytes()
        tensor = helper.make_tensor(f"c{len(constants)}", onnx.TensorProto.FLOAT16, shape(index), raw, raw=True)
        onnx.external_data_helper.set_external_data(tensor, path.name, start + data.index(raw), len(raw))
        tensor.ClearField("raw_data")
        constants.append(tensor)
        return node("Cast", tensor.name, to=onnx.TensorProto.FLOAT)

    def window(operator, options):
        options.Init(operator.BuiltinOptions().Bytes, operator.BuiltinOptions().Pos)
        assert options.FusedActivationFunction() == tflite.ActivationFunctionType.NONE
        padding = "SAME_UPPER" if options.Padding() == tflite.Padding.SAME else "VALID"
        return {"strides": [options.StrideH(), options.StrideW()], "auto_pad": padding}

    for operator in map(graph.Operators, range(graph.OperatorsLength())):
        sources, target = operator.InputsAsNumpy().tolist(), operator.Outputs(0)
        inputs = [names.get(index) for index in sources]
        match OPERATORS[model.OperatorCodes(operator.OpcodeIndex()).BuiltinCode()]:
            case "DEQUANTIZE":
                result = half_floats(sources[0])
            case "CONV_2D":
                kernel = node("Transpose", inputs[1], perm=[0, 3, 1, 2])
                result = node("Conv", inputs[0], kernel, inputs[2], **window(operator, tflite.Conv2DOptions()))
            case "DEPTHWISE_CONV_2D":
                kernel = node("Transpose", inputs[1], perm=[3, 0, 1, 2])
                options = window(operator, tflite.DepthwiseConv2DOptions())
                result = node("Conv", inputs[0], kernel, inputs[2], group=shape(target)[3], **options)
            case "MAX_POOL_2D":
                result = node("MaxPool", inputs[0], kernel_shape=[2, 2], **window(operator, tflite.Pool2DOptions()))
            case "PAD":
                pads = content(sources[1]).view(numpy.int32).reshape(4, 2)[[0, 3, 1, 2]]
                result = node("Pad", inputs[0], integers(pads.T.flatten()))
            case "PRELU":
                result = node("PRelu", inputs[0], node("Transpose", inputs[1], perm=[2, 0, 1]))
            case "RESHAPE":
                result = node("Reshape", node("Transpose", inputs[0], perm=[0, 2, 3, 1]), integers(shape(target)))
            case "CONCATENATION":
                result = node("Concat", *inputs, axis=1)
            case "ADD" | "RELU" as kind:
                result = node(kind.capitalize(), *inputs)
            case kind:
                raise ValueError(f"There is no conversion for {kind}.")
        names[target] = result

    floats = lambda name, shape=None: helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape)
    for index, name in zip(graph.OutputsAsNumpy(), ["places", "scores"]):
        nodes.append(helper.make_node("Identity", [names[index]], [name]))
    side = shape(graph.Inputs(0))[1]
    inputs, outputs = [floats("pixels", [1, 3, side, side])], [floats("places"), floats("scores")]
    converted = helper.make_graph(nodes, "face", inputs, outputs, constants)
    return helper.make_model(converted, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


if __name__ == "__main__":
    for name, start in STARTS.items():
        graph = convert(Path(sys.argv[1]), start)
        Path(__file__).with_name(f"{name}.onnx").write_bytes(graph.SerializeToString())
