"""Quantised models run in 8 bits, and each integer of their results is the graph's own."""

import os
import unittest
from pathlib import Path

import numpy as np
from case import Case, kernelbind
from quantizer import MICROSOFT, Quantized, Quantizer, calibrate, convolve, rounded
from reference import Array, per_channel, softmax

OWN_PLAN = os.environ.get("ONNX_TEST_PLAN", "channels_last")  # The one that the device takes.
FORMS = ("QDQ", "QOperator")
LAYER, SUMS = "kernelbind.dnn.conv2d.pitched.nhwc.i8", "kernelbind.dnn.conv2d.pitched.nhwc.i8.i32"


class QuantizedCase(Case):
    def finish(self, net: Quantizer, *results: Quantized | tuple[str, Array]) -> Path:
        pairs = [(x.name, x.steps) if isinstance(x, Quantized) else x for x in results]
        return self.save_data(net, net.values, dict(pairs))

    def builtins(self, model: Path, plan: str) -> list[str]:
        return [step[1] for step in self.steps(model, plan) if "." in step[1]]


class Audio(QuantizedCase):
    def test_a_network_like_m5_calls_only_8_bit_builtins(self) -> None:
        """As PyTorch exports it, with each batch normalisation in its convolution."""
        for form in FORMS:
            net = Quantizer(form)
            x = net.source(1, 1, 3200)
            for filters, side, stride, pad in [(16, 80, 16, 38), (16, 3, 1, 1), (24, 3, 1, 0)]:
                x = net.conv(x, filters, side, stride=stride, pad=pad)
                windows = x.steps[..., : x.steps.shape[2] // 3 * 3].reshape(1, filters, -1, 3)
                x = net.move("MaxPool", x, windows.max(3), kernel_shape=[3], strides=[3])
            x = net.apply("AveragePool", [x], x.real.mean(2, keepdims=True), kernel_shape=[6])
            x = net.move("Transpose", x, x.steps.transpose(0, 2, 1), perm=[0, 2, 1])
            weights, bias = net.weights(24, 35), net.weights(35)
            x = net.apply("MatMul", [x, weights], x.real @ weights.real)
            x = net.apply("Add", [bias, x], bias.real + x.real)
            model = self.finish(net, (net.dequantize(x), x.real))
            with self.subTest(form=form):
                self.assertEqual(
                    self.builtins(model, "planar"),
                    [
                        *["kernelbind.dnn.conv2d.nchw.i8", "pocl.dnn.maxpool.i8"] * 2,
                        *["pocl.dnn.conv2d.nchw.relu.i8", "pocl.dnn.maxpool.i8", LAYER],
                    ],
                )
                self.assertIn(f"plan {OWN_PLAN}:", self.check(model))


class Layers(QuantizedCase):
    def residual_network(self, net: Quantizer) -> Path:
        x = net.conv(net.source(1, 3, 11, 11), 16, 3, stride=2, pad=1)
        y = net.conv(net.conv(x, 16, 3, pad=1, group=16), 16, 1, relu=False)
        x = net.apply("Add", [y, x], (y.real + x.real).clip(0))
        y, z = net.conv(x, 20, 3, pad=1, relu=False), net.conv(x, 20, 1, relu=False)
        x = net.apply("Add", [y, z], y.real + z.real)
        x = net.apply("GlobalAveragePool", [x], x.real.mean((2, 3), keepdims=True))
        x = net.move("Flatten", x, x.steps.reshape(1, -1))
        weights = net.weights(7, 20)
        bias = net.bias(x, weights, 7)
        real = x.real @ weights.real.T + bias.real
        return self.finish(net, net.apply("Gemm", [x, weights, bias], real, transB=1))

    def test_layers_take_on_their_sums_in_each_form(self) -> None:
        for net in [
            Quantizer("QDQ"),
            Quantizer("QDQ", "uint8", "uint8", per_channel=True),
            Quantizer("QOperator", "uint8", per_channel=True),
        ]:
            with self.subTest(is_qdq=net.is_qdq, weights=net.weights_dtype):
                model = self.residual_network(net)
                self.assertEqual(self.builtins(model, "channels_last"), [LAYER] * 6)
                # The other steps quantise the input and take the mean.
                self.assertEqual(len(self.steps(model, "channels_last")), 8)
                self.check_each_plan(model)

    def test_a_layer_with_another_reader_keeps_its_own_result(self) -> None:
        net = Quantizer("QDQ")
        x = net.conv(net.source(1, 4, 5, 5), 8, 1)
        y = net.conv(x, 8, 3, pad=1, relu=False)
        model = self.finish(net, net.apply("Add", [x, y], x.real + y.real), y)
        self.assertEqual(self.builtins(model, "channels_last"), [LAYER] * 2)
        self.check_each_plan(model)

    def test_a_clip_before_quantisation_narrows_the_range(self) -> None:
        net = Quantizer("QDQ")
        x, weights = net.source(2, 4, 5, 5), net.weights(6, 4, 3, 3)
        real = convolve(x.real, weights.real)
        name = net.add("Relu", net.add("Conv", net.dequantize(x), net.dequantize(weights)))
        name = net.add("Clip", name, net.constant(-1), net.constant(2))
        scale, zero = calibrate(real, "int8")
        result = Quantized("", rounded(real.clip(0, 2), scale, zero), scale, zero)
        model = self.finish(net, net.quantize(name, result))
        self.assertEqual(self.builtins(model, "channels_last"), [LAYER])
        self.check_each_plan(model)

    def test_a_float_bias_and_a_float_result_leave_the_product_in_8_bits(self) -> None:
        net = Quantizer("QDQ", per_channel=True)
        x, weights, bias = net.source(1, 4, 5, 5), net.weights(6, 4, 3, 3), net.seeded(6)
        name = net.add("Conv", net.dequantize(x), net.dequantize(weights), bias)
        real = convolve(x.real, weights.real) + per_channel(net.constants[bias])
        model = self.finish(net, (name, real), net.quantize(name, net.calibrated(real)))
        self.assertEqual(self.builtins(model, "planar"), [SUMS])
        self.check_each_plan(model)

    def test_scales_along_the_sum_and_float_inputs_are_computed_in_float(self) -> None:
        net = Quantizer("QDQ", per_channel=True)
        x, weights = net.source(3, 8), net.weights(8, 8, axis=0)
        name, real = net.float_input(3, 8)
        product = net.apply("MatMul", [x, weights], x.real @ weights.real)
        plain = net.add("MatMul", name, net.dequantize(weights))
        self.check_each_plan(self.finish(net, product, (plain, real @ weights.real)))

    def test_a_sum_that_32_bits_cannot_hold_is_computed_in_float(self) -> None:
        net, one = Quantizer("QDQ", "uint8"), np.array(1, "float32")
        x = net.stored(np.full((1, 70000), 255.0), one, np.array(0, "uint8"))
        x.name = net.input("x", [1, 70000], "uint8")
        net.values.append(x.steps)
        weights = net.stored(np.full((70000, 2), -128.0), one, np.array(0, "int8"))
        product = net.add("MatMul", net.dequantize(x), net.dequantize(weights))
        self.check(self.finish(net, (product, x.real @ weights.real)))

    def test_the_module_holds_each_weight_once_as_a_byte(self) -> None:
        net = Quantizer("QDQ", per_channel=False)
        x = net.conv(net.source(1, 256, 3, 3), 256, 3)
        x, weights = net.move("Flatten", x, x.steps.reshape(1, -1)), net.weights(256, 2048)
        x = net.apply("MatMul", [x, weights], x.real @ weights.real)
        table = net.dequantize(net.weights(2048, 256))
        rows = net.add("Gather", table, net.input("rows", [3], "int64"))
        self.succeeds(self.save(net.model(x.name, rows)), "-o", self.folder / "module")
        stored = sum(path.stat().st_size for path in self.folder.glob("module/*.bin"))
        self.assertAlmostEqual(stored / (256 * 256 * 9 + 2 * 256 * 2048), 1, delta=0.03)


class Budgets(QuantizedCase):
    """Each is the least that release 0.1 took for the model."""

    def check_budget(self, model: Path, budget: int) -> None:
        self.assertLessEqual(kernelbind.least_budget(model), budget)
        self.check(model, f"--memory-budget={budget}", plan="planar")

    def test_a_product_needs_only_its_operands_and_two_lists(self) -> None:
        budgets = {((5, 6), (6, 4)): 86, ((5, 6), (3, 6, 4)): 134, ((2, 1, 5, 6), (3, 6, 4)): 356}
        for (left, right), budget in budgets.items():
            net = Quantizer("QOperator", "uint8", "uint8", per_channel=True)
            x, weights = net.source(*left), net.weights(*right, axis=len(right) - 1)
            model = self.finish(net, net.apply("MatMul", [x, weights], x.real @ weights.real))
            with self.subTest(left=left, right=right):
                self.check_budget(model, budget)

    def test_a_float_result_needs_no_buffer_of_sums(self) -> None:
        net = Quantizer("QDQ")
        x, weights = net.source(1, 2, 8, 8), net.weights(16, 2, 1, 1)
        name = net.add("Conv", net.dequantize(x), net.dequantize(weights))
        self.check_budget(self.finish(net, (name, convolve(x.real, weights.real))), 705)


class Operators(QuantizedCase):
    def test_onnx_runtimes_own_operators(self) -> None:
        net = Quantizer("QOperator", "uint8")
        x, y = net.source(2, 3, 6, 6), net.source(1, 3, 1, 1)
        a, b = x.real, y.real
        means = a.reshape(2, 3, 2, 3, 2, 3).mean((3, 5))
        mask = net.random.uniform(size=a.shape) < 0.5
        chosen = net.calibrated(np.where(mask, a, b))
        inputs = [net.constant(mask, "bool"), *net.triples(x, y), *net.how(chosen)]
        chosen.name = net.add("QLinearWhere", *inputs, domain=MICROSOFT)
        product = net.apply("Mul", [x, y], a * b)
        results = [
            chosen,
            net.apply("Add", [x, y], a + b),
            net.apply("Sigmoid", [x], 1 / (1 + np.exp(-a))),
            net.apply("LeakyRelu", [x], np.maximum(a, 0.13 * a), alpha=0.13),
            net.apply("Softmax", [x], softmax(a, 1), axis=1),
            net.apply("AveragePool", [x], means, kernel_shape=[3, 3], strides=[3, 3]),
            net.apply("GlobalAveragePool", [x], a.mean((1, 2), keepdims=True), channels_last=1),
            net.apply("Concat", [x, product, x], np.concatenate([a, product.real, a], 1), axis=1),
        ]
        self.check_each_plan(self.finish(net, *results))

    def test_where_onnx_runtimes_operators_depart_from_the_float_ones(self) -> None:
        net = Quantizer("QOperator", "uint8")
        x = net.source(1, 2, 7, 8)
        padded = np.pad(x.real, [(0, 0), (0, 0), (1, 1), (0, 1)])
        means = padded.reshape(1, 2, 3, 3, 3, 3).mean((3, 5))
        window = {"kernel_shape": [3, 3], "strides": [3, 3], "pads": [1, 0, 0, 0]}
        pooled = net.apply("AveragePool", [x], means, ceil_mode=1, count_include_pad=1, **window)
        shares = net.calibrated(softmax(x.real, 3))
        inputs = net.triples(x) + net.how(shares)
        shares.name = net.add("QLinearSoftmax", *inputs, opset=11, domain=MICROSOFT)
        self.check(self.finish(net, pooled, shares))

    def test_a_costly_function_of_a_byte_is_looked_up(self) -> None:
        for dtype in ("int8", "uint8"):
            net = Quantizer("QDQ", dtype)
            x = net.conv(net.source(1, 3, 12, 12), 16, 1, relu=False)
            gate = net.apply("Sigmoid", [x], 1 / (1 + np.exp(-x.real)))
            model = self.finish(net, net.apply("Mul", [x, gate], x.real * gate.real))
            self.succeeds(model, "-o", self.folder / dtype)
            self.assertNotIn("exp(-x)", (self.folder / dtype / "model.kb.c").read_text())
            self.check_each_plan(model)

    def test_dynamic_quantisation(self) -> None:
        net = Quantizer("QOperator", "uint8", per_channel=True)
        name, real = net.float_input(2, 4, 6, 6)
        x = net.calibrated(real)
        net.add_with_outputs("DynamicQuantizeLinear", [name], ["steps", "scale", "zero"])
        centered = x.steps.astype("int64") - x.zero
        filters, columns = net.weights(5, 4, 3, 3), net.weights(6, 7, axis=1)
        sums = net.add("ConvInteger", "steps", filters.name, "zero", pads=[1] * 4)
        product = net.add("MatMulInteger", "steps", columns.name, "zero", net.how(columns)[1])
        squares = net.add("MatMulInteger", "steps", "steps", "zero", "zero")
        model = self.finish(
            net,
            ("scale", x.scale),
            (sums, convolve(centered, filters.steps, pad=1).astype("int32")),
            (product, (centered @ columns.steps).astype("int32")),
            (squares, (centered @ centered).astype("int32")),
        )
        self.assertEqual(self.builtins(model, "planar"), [SUMS] * 3)
        self.check_each_plan(model)

    def test_what_no_layer_can_take_is_refused(self) -> None:
        net = Quantizer("QOperator")
        x, rows = net.source(4, 4), net.constant([1, 2, 3, 4], "int8")
        inputs = net.triples(x, net.weights(4, 4))
        outputs = [
            net.add("MatMulInteger", x.name, x.name, rows),
            net.add("QLinearMatMul", *inputs, net.constant(0), inputs[2]),
            net.add("QAttention", x.name, domain=MICROSOFT),
        ]
        errors = self.refused(self.save(net.model(*outputs)), "must be quantised as a whole")
        self.assertIn("its output's scale is 0, and must be above 0", errors)
        self.assertIn("QAttention 't3': the operator is not supported", errors)


if __name__ == "__main__":
    unittest.main()
